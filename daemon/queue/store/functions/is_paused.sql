CREATE OR REPLACE FUNCTION ackbridge.is_paused(p_group bigint) RETURNS boolean
LANGUAGE sql STABLE AS $$
  SELECT paused FROM ackbridge.groups WHERE id = p_group
$$;
