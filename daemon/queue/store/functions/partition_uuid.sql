-- A partition's id in the HTTP API. ids.cpp has its twin.
CREATE OR REPLACE FUNCTION ackbridge.partition_uuid(p_partition bigint) RETURNS uuid
LANGUAGE sql IMMUTABLE AS $$
  SELECT ('00000000-0000-4000-8000-' || lpad(to_hex(p_partition), 12, '0'))::uuid
$$;
