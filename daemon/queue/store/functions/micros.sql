CREATE OR REPLACE FUNCTION ackbridge.micros(p_time timestamptz) RETURNS bigint
LANGUAGE sql STABLE AS $$
  SELECT (extract(epoch FROM p_time) * 1000000)::bigint
$$;
