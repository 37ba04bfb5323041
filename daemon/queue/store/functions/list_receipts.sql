CREATE OR REPLACE FUNCTION ackbridge.list_receipts(p_epoch text, p_name text, p_after bigint, p_count_max bigint)
RETURNS TABLE (number bigint, bytes bytea) LANGUAGE sql STABLE AS $$
  SELECT r.number, r.bytes FROM ackbridge.receipts r
  WHERE r.epoch = p_epoch AND r.name = p_name AND r.number > p_after ORDER BY r.number LIMIT p_count_max
$$;
