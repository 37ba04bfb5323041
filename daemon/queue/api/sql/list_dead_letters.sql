-- $1 queue, $2 group: each may be NULL. $3 limit, $4 offset. No row if the page is over $5 bytes.
WITH page AS MATERIALIZED (
  SELECT d.*, q.name AS queue
  FROM ackbridge.queues q JOIN ackbridge.groups g ON g.queue_id = q.id,
  LATERAL (SELECT * FROM ackbridge.dead_letters WHERE queue_id = q.id AND group_name = g.name
           ORDER BY id DESC LIMIT $3::bigint + $4::bigint) d
  WHERE q.name IS NOT NULL AND ($1::text IS NULL OR q.name = $1) AND ($2::text IS NULL OR g.name = $2)
  ORDER BY d.id DESC LIMIT $3 OFFSET $4
)
SELECT json_build_object(
  'messages', (SELECT coalesce(json_agg(e ORDER BY d.id DESC), '[]') FROM page d, LATERAL (
     SELECT d.id, d.transaction_id AS "transactionId", ackbridge.partition_uuid(d.partition_id) AS "partitionId", d.queue,
            (SELECT name FROM ackbridge.partitions WHERE id = d.partition_id) AS partition,
            d.group_name AS "consumerGroup", d.error AS "errorMessage", d.failures AS "retryCount",
            d.payload::json AS data, NULL AS "producerSub", ackbridge.iso_time(d.failed_at) AS "createdAt",
            ackbridge.iso_time(d.failed_at) AS "failedAt") e),
  'pagination', json_build_object('limit', $3, 'offset', $4), 'total', count(*))
FROM page HAVING count(*) <= 1 OR sum(octet_length(payload)) <= $5::bigint
