-- A holder that still has runs stays, for another to adopt.
CREATE OR REPLACE FUNCTION ackbridge.close_holder(p_group bigint, p_name text) RETURNS void
LANGUAGE sql AS $$
  SELECT ackbridge.revoke_holder(p_group, p_name);
  DELETE FROM ackbridge.holders h
  WHERE h.group_id = p_group AND h.name = p_name
    AND NOT EXISTS (SELECT FROM ackbridge.cursors WHERE group_id = p_group AND holder = h.id);
$$;
