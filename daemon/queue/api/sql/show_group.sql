-- $1 group.
SELECT coalesce(json_object_agg(q.name, json_build_object('conflation', false, 'partitions', coalesce(l.list, '[]'))
                                ORDER BY q.name), '{}')
FROM ackbridge.groups g
JOIN ackbridge.queues q ON q.id = g.queue_id AND q.name IS NOT NULL,
LATERAL (SELECT json_agg(e ORDER BY e.partition) FROM (
  SELECT partition, worker AS "workerId", NULL AS "lastConsumedAt", consumed AS "totalConsumed",
         messages AS "offsetLag", seconds AS "timeLagSeconds", leased > 0 AS "leaseActive"
  FROM ackbridge.group_lags(g)) e) l(list)
WHERE g.name = $1::text AND (g.subscribed_at IS NOT NULL OR l.list IS NOT NULL)
