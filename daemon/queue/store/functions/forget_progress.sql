CREATE OR REPLACE FUNCTION ackbridge.forget_progress(p_group bigint, p_name text) RETURNS void
LANGUAGE sql AS $$
  DELETE FROM ackbridge.progress WHERE group_id = p_group AND name = p_name
$$;
