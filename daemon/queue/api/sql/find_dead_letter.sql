-- $1 partition id, $2 transaction id. The newest, if several groups gave up on it.
SELECT id FROM ackbridge.dead_letters
WHERE partition_id = ackbridge.partition_number($1::text)
  AND hashtext(transaction_id) = hashtext($2::text COLLATE "C") AND transaction_id = $2
  AND queue_id IN (SELECT id FROM ackbridge.queues WHERE name IS NOT NULL)
ORDER BY failed_at DESC LIMIT 1
