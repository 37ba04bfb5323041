SELECT count(*) FROM ackbridge.groups g JOIN ackbridge.queues q ON q.id = g.queue_id
WHERE q.name = $1 AND g.name = $2;
