-- A UUIDv7 of the time, 42 bits of the partition's number and 32 of the offset. ids.cpp has its twin.
CREATE OR REPLACE FUNCTION ackbridge.message_id(p_partition bigint, p_offset bigint, p_created_at timestamptz)
RETURNS uuid LANGUAGE sql STABLE AS $$
  SELECT encode(
    int8send(((ackbridge.micros(p_created_at) / 1000) << 16) | 28672 | ((p_partition >> 30) & 4095)) ||
    int8send((1::bigint << 63) | ((p_partition & 1073741823) << 32) | (p_offset & 4294967295)), 'hex')::uuid
$$;
