-- How the queues of that name, or all of them, are read.
CREATE OR REPLACE FUNCTION ackbridge.consumption_mode(p_queue text) RETURNS json
LANGUAGE sql STABLE AS $$
  SELECT to_json(m) FROM (
    SELECT plain AS "hasQueueMode", named AS "busGroupsCount",
           CASE WHEN plain AND named > 0 THEN 'hybrid' WHEN plain THEN 'queue' WHEN named > 0 THEN 'bus' ELSE 'none' END AS type
    FROM (SELECT coalesce(bool_or(g.name = '__QUEUE_MODE__'), false) AS plain,
                 count(DISTINCT g.name) FILTER (WHERE g.name <> '__QUEUE_MODE__') AS named
          FROM ackbridge.groups g JOIN ackbridge.queues q ON q.id = g.queue_id
          WHERE q.name = coalesce(p_queue, q.name)
            AND (g.subscribed_at IS NOT NULL OR EXISTS (SELECT FROM ackbridge.cursors WHERE group_id = g.id))) c) m
$$;
