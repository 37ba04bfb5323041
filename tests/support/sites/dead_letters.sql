SELECT d.payload, d.error FROM ackbridge.dead_letters d JOIN ackbridge.queues q ON q.id = d.queue_id
WHERE q.name = $1 AND d.group_name = $2
ORDER BY d.failed_at;
