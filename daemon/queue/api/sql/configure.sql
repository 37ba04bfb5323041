-- $1 queue, $2 namespace, $3 task, $4 whether to replace, $5 the options to change.
SELECT to_json(r) FROM (
  SELECT true AS configured, ackbridge.queue_uuid(q.id) AS "queueId", NULL AS "partitionId", q.name AS queue,
         q.namespace, q.task, 'segments' AS storage, q.options
  FROM ackbridge.configure($1::text, $2::text, $3::text, $4::boolean, $5::jsonb) q) r
