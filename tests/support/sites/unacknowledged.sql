-- A partition without a cursor counts in full.
SELECT coalesce(sum(p.next_offset - coalesce(c.next_offset, 0)), 0)
FROM ackbridge.queues q
JOIN ackbridge.partitions p ON p.queue_id = q.id
LEFT JOIN ackbridge.groups g ON g.queue_id = q.id AND g.name = $2
LEFT JOIN ackbridge.cursors c ON c.group_id = g.id AND c.partition_id = p.id
WHERE q.name = $1;
