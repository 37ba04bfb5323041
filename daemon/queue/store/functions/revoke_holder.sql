CREATE OR REPLACE FUNCTION ackbridge.revoke_holder(p_group bigint, p_name text) RETURNS void
LANGUAGE sql AS $$
  SELECT ackbridge.own_group(p_group);
  UPDATE ackbridge.holders SET permitted = false WHERE group_id = p_group AND name = p_name;
$$;
