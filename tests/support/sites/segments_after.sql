-- $2 maps each partition's id to the offset that has been read up to.
SELECT p.id, p.name, s.end_offset, s.payloads
FROM (SELECT p.* FROM ackbridge.queues q JOIN ackbridge.partitions p ON p.queue_id = q.id WHERE q.name = $1) p,
     LATERAL (SELECT * FROM ackbridge.segments
              WHERE partition_id = p.id AND end_offset > coalesce(($2::jsonb ->> p.id::text)::bigint, 0)
              ORDER BY end_offset LIMIT 2000) s
LIMIT 2000;
