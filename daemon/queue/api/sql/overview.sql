-- The present state of every queue. No history is kept, so the period is a moment and has no throughput.
WITH counted AS MATERIALIZED (
  SELECT q.id, q.name, q.namespace, c.* FROM ackbridge.queues q, ackbridge.queue_counts(q.id) c WHERE q.name IS NOT NULL
)
SELECT json_build_object(
  'timeRange', json_build_object('from', ackbridge.iso_time(now()), 'to', ackbridge.iso_time(now())),
  'throughput', '[]'::json,
  'queues', coalesce(json_agg(json_build_object('id', ackbridge.queue_uuid(id), 'name', name, 'namespace', namespace,
                                                'partitions', partitions) ORDER BY name), '[]'),
  'messages', json_build_object('total', coalesce(sum(total), 0), 'pending', coalesce(sum(pending), 0),
                                'processing', coalesce(sum(processing), 0), 'completed', coalesce(sum(completed), 0),
                                'failed', NULL, 'deadLetter', coalesce(sum(dead), 0)),
  'leases', (SELECT json_build_object('active', count(*), 'partitionsWithLeases', count(DISTINCT partition_id),
                                      'totalBatchSize', coalesce(sum(lease_end - next_offset), 0))
             FROM ackbridge.cursors WHERE holder IS NOT NULL OR expires_at > now()),
  'deadLetterQueue', json_build_object('totalMessages', coalesce(sum(dead), 0)))
FROM counted
