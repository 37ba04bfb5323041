CREATE OR REPLACE FUNCTION ackbridge.list_progress(p_group bigint) RETURNS TABLE (name text, receipt bigint)
LANGUAGE sql STABLE AS $$
  SELECT p.name, p.receipt FROM ackbridge.progress p WHERE p.group_id = p_group
$$;
