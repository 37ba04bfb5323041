-- $1 queue.
SELECT to_json(r) FROM (
  SELECT ackbridge.queue_uuid(q.id) AS id, q.name, q.namespace, q.task, ackbridge.iso_time(q.created_at) AS "createdAt",
         (SELECT coalesce(json_agg(e ORDER BY e.name), '[]') FROM (
            SELECT ackbridge.partition_uuid(p.id) AS id, p.name, ackbridge.iso_time(p.created_at) AS "createdAt",
                   json_build_object('total', n.total, 'pending', n.pending, 'processing', n.processing,
                                     'completed', n.completed, 'failed', NULL, 'deadLetter', d.count) AS stats,
                   (SELECT ackbridge.iso_time(created_at) FROM ackbridge.segment_at(p.id, p.first_offset)) AS "oldestMessage",
                   CASE WHEN n.total > 0 THEN ackbridge.iso_time(p.written_at) END AS "newestMessage"
            FROM ackbridge.partition_counts(q.id) n
            CROSS JOIN LATERAL (SELECT * FROM ackbridge.partitions WHERE id = n.partition_id LIMIT 1) p
            CROSS JOIN LATERAL (SELECT count(*) FROM ackbridge.dead_letters WHERE partition_id = p.id) d) e) AS partitions,
         json_build_object('total', c.total, 'pending', c.pending, 'processing', c.processing,
                           'completed', c.completed, 'failed', NULL, 'deadLetter', c.dead) AS totals,
         s.bytes AS "retainedBytes", json_build_object('segments', s.segments, 'messages', c.total) AS segments, q.options
  FROM ackbridge.queues q, ackbridge.queue_counts(q.id) c, ackbridge.queue_storage(q.id) s
  WHERE q.name = $1::text) r
