-- $1 dead letter id, $2 queue and $3 partition, or NULL for its own.
SELECT to_json(r) FROM (
  SELECT true AS success, d.queue, d.partition,
         json_build_object('index', 0, 'message_id', d.message_id, 'transaction_id', d.transaction_id, 'queueName', d.queue,
                           'status', CASE WHEN d.duplicate THEN 'duplicate' ELSE 'queued' END,
                           'offset', d.message_offset) AS "replayedAs",
         true AS "dlqRowRemoved", CASE WHEN d.duplicate THEN 'duplicate' ELSE 'moved' END AS result,
         d.group_name AS "consumerGroup", $1::uuid AS "dlqId", d.original_transaction_id AS "originalTransactionId"
  FROM ackbridge.replay_dead_letter($1::uuid, $2::text, $3::text) d) r
