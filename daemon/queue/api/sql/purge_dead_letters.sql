-- $1 queue, $2 group, or NULL for all.
WITH gone AS (
  DELETE FROM ackbridge.dead_letters
  WHERE queue_id = (SELECT id FROM ackbridge.queues WHERE name = $1::text) AND ($2::text IS NULL OR group_name = $2)
  RETURNING 1
)
SELECT to_json(r) FROM (SELECT true AS success, count(*) AS deleted, $1 AS queue, $2 AS "consumerGroup" FROM gone) r
