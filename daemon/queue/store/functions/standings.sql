-- Where each group that reads a partition stands in it. A subscribed group has no cursor until it first
-- takes something from the partition.
CREATE OR REPLACE FUNCTION ackbridge.standings(p ackbridge.partitions)
RETURNS TABLE (group_id bigint, group_name text, next_offset bigint, leased bigint, expires_at timestamptz,
               lease text, holder bigint, consumed bigint, failures int, failed_offset bigint)
LANGUAGE sql STABLE AS $$
  SELECT g.id, g.name, n.next_offset,
         CASE WHEN l.is_live THEN greatest(c.lease_end - n.next_offset, 0) ELSE 0 END,
         CASE WHEN l.is_live THEN c.expires_at END, CASE WHEN l.is_live THEN c.lease END, c.holder,
         coalesce(c.consumed, 0), c.failures, c.failed_offset
  FROM ackbridge.groups g
  LEFT JOIN LATERAL (SELECT * FROM ackbridge.cursors WHERE group_id = g.id AND partition_id = p.id LIMIT 1) c ON true,
  LATERAL (SELECT greatest(coalesce(c.next_offset, ackbridge.offset_at(p, g.start_at)), p.first_offset)
           OFFSET 0) n(next_offset),
  LATERAL (SELECT c.holder IS NOT NULL OR c.expires_at > now()) l(is_live)
  WHERE g.queue_id = p.queue_id AND (c.group_id IS NOT NULL OR g.subscribed_at IS NOT NULL)
$$;
