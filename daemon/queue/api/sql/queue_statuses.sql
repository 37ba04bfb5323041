-- $1 queue, $2 namespace, $3 task: each may be NULL. $4 limit, $5 offset.
SELECT json_build_object('queues', coalesce(json_agg(r ORDER BY r.name), '[]'),
                         'pagination', json_build_object('limit', $4::bigint, 'offset', $5::bigint))
FROM (
  SELECT ackbridge.queue_uuid(q.id) AS id, q.name, q.namespace, q.task, ackbridge.iso_time(q.created_at) AS "createdAt",
         c.partitions, json_build_object('total', c.total, 'pending', c.pending, 'processing', c.processing,
                                         'completed', c.completed, 'deadLetter', c.dead) AS messages
  FROM (SELECT * FROM ackbridge.queues
        WHERE name = coalesce($1::text, name) AND namespace = coalesce($2::text, namespace) AND task = coalesce($3::text, task)
        ORDER BY name LIMIT $4::bigint OFFSET $5::bigint) q, ackbridge.queue_counts(q.id) c) r
