CREATE OR REPLACE FUNCTION ackbridge.queue_uuid(p_queue bigint) RETURNS text
LANGUAGE sql IMMUTABLE AS $$
  SELECT '00000000-0000-4000-9000-' || lpad(to_hex(p_queue), 12, '0')
$$;
