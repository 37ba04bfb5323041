SELECT json_build_object('queues', coalesce(json_agg(r ORDER BY r.name), '[]')) FROM (
  SELECT ackbridge.queue_uuid(q.id) AS id, q.name, q.namespace, q.task, ackbridge.iso_time(q.created_at) AS "createdAt",
         c.partitions, s.bytes AS "retainedBytes",
         json_build_object('segments', s.segments, 'messages', c.total) AS segments,
         json_build_object('total', c.total, 'pending', c.pending, 'processing', c.processing) AS messages
  FROM ackbridge.queues q, ackbridge.queue_counts(q.id) c, ackbridge.queue_storage(q.id) s
  WHERE q.name IS NOT NULL) r
