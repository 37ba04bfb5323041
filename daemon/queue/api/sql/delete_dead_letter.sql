-- $1 partition id, $2 transaction id. For every group.
WITH gone AS (
  DELETE FROM ackbridge.dead_letters
  WHERE partition_id = ackbridge.partition_number($1::text)
    AND hashtext(transaction_id) = hashtext($2::text COLLATE "C") AND transaction_id = $2
    AND queue_id IN (SELECT id FROM ackbridge.queues WHERE name IS NOT NULL) RETURNING 1
)
SELECT to_json(r) FROM (
  SELECT true AS success, $1 AS "partitionId", $2 AS "transactionId", 'Message deleted successfully' AS message) r
WHERE EXISTS (SELECT FROM gone)
