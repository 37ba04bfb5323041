-- $1 queue, $2 group, or NULL for the slowest. A group that has never popped has everything before it.
SELECT to_json(r) FROM (
  SELECT q.name AS queue, $2::text AS "group", d.pending, d.behind AS "partitionsPending", false AS conflation,
         d.pending AS "effectivePending", d.partitions
  FROM ackbridge.queues q, LATERAL (
    SELECT coalesce(sum(e.pending), 0) AS pending, count(*) FILTER (WHERE e.pending > 0) AS behind,
           coalesce(json_agg(e ORDER BY e.partition), '[]') AS partitions
    FROM (SELECT p.name AS partition,
                 p.next_offset - (SELECT coalesce(min(s.next_offset), p.first_offset) FROM ackbridge.standings(p) s
                                  WHERE s.group_name = coalesce($2, s.group_name)) AS pending
          FROM ackbridge.partitions p WHERE p.queue_id = q.id OFFSET 0) e) d
  WHERE q.name = $1::text) r
