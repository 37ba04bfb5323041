-- The inverse of partition_uuid(); NULL for any other text.
CREATE OR REPLACE FUNCTION ackbridge.partition_number(p_text text) RETURNS bigint
LANGUAGE sql IMMUTABLE AS $$
  SELECT ('x' || substring(p_text FROM '^00000000-0000-4000-8000-([0-9a-fA-F]{12})$'))::bit(48)::bigint
$$;
