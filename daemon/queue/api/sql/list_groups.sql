SELECT coalesce(json_agg(r ORDER BY r.name, r."queueName"), '[]') FROM (
  SELECT g.name, ARRAY[q.name] AS topics, q.name AS "queueName", l.cursors AS members, l.cursors AS "partitionCursors",
         l.behind AS "partitionsWithLag", l.messages AS "totalLag", l.seconds AS "maxTimeLag",
         CASE WHEN l.seconds > 300 THEN 'Lagging' WHEN l.consumed > 0 THEN 'Stable' ELSE 'Dead' END AS state,
         'segments' AS storage, g.mode AS "subscriptionMode",
         ackbridge.iso_time(coalesce(g.start_at, g.subscribed_at)) AS "subscriptionTimestamp",
         ackbridge.iso_time(g.subscribed_at) AS "subscriptionCreatedAt", false AS conflation
  FROM ackbridge.groups g
  JOIN ackbridge.queues q ON q.id = g.queue_id AND q.name IS NOT NULL,
  LATERAL (SELECT count(*) AS cursors, count(*) FILTER (WHERE messages > 0) AS behind,
                  coalesce(sum(messages), 0) AS messages, coalesce(max(seconds), 0) AS seconds, sum(consumed) AS consumed
           FROM ackbridge.group_lags(g)) l
  WHERE g.subscribed_at IS NOT NULL OR l.cursors > 0) r
