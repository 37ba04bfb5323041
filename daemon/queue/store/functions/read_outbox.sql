-- The oldest rows: at least one, and no more than fit both bounds.
CREATE OR REPLACE FUNCTION ackbridge.read_outbox(p_rows_max bigint, p_bytes_max bigint)
RETURNS SETOF ackbridge.outbox LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN QUERY
  SELECT id, queue, partition, transaction_id, payload
  FROM (SELECT *, sum(octet_length(payload)) OVER (ORDER BY id ROWS UNBOUNDED PRECEDING) AS total
        FROM ackbridge.outbox ORDER BY id LIMIT p_rows_max) o
  WHERE total - octet_length(payload) < p_bytes_max;
END $$;
