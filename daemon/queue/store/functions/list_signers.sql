-- Steps from name to name through the index, since each may have very many receipts.
CREATE OR REPLACE FUNCTION ackbridge.list_signers(p_epoch text)
RETURNS TABLE (signer text, permitted boolean, last_receipt bigint)
LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN QUERY
  WITH RECURSIVE last AS (
    (SELECT name, number FROM ackbridge.receipts WHERE epoch = p_epoch ORDER BY name DESC, number DESC LIMIT 1)
    UNION ALL
    SELECT r.* FROM last, LATERAL (SELECT name, number FROM ackbridge.receipts WHERE epoch = p_epoch AND name < last.name
                                   ORDER BY name DESC, number DESC LIMIT 1) r)
  SELECT s.name COLLATE "default", bool_or(s.has_permit), max(s.number)
  FROM (SELECT name, number, false AS has_permit FROM last
        UNION ALL
        SELECT name, 0, true FROM ackbridge.permits WHERE epoch = p_epoch) s
  GROUP BY s.name;
END $$;
