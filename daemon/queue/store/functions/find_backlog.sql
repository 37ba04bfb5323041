-- The partitions in which a group has unfinished messages. A daemon asks once, and then follows the feed.
CREATE OR REPLACE FUNCTION ackbridge.find_backlog(p_queue bigint, p_group bigint)
RETURNS TABLE (partition_id bigint, first_offset bigint, end_offset bigint, wait_ms bigint)
LANGUAGE sql STABLE SET jit = off AS $$
  SELECT p.id, greatest(c.next_offset, p.first_offset), p.next_offset,
         ackbridge.millis_until(c.not_before, now())
  FROM ackbridge.partitions p
  LEFT JOIN LATERAL (SELECT * FROM ackbridge.cursors WHERE group_id = p_group AND partition_id = p.id LIMIT 1) c ON true
  WHERE p.queue_id = p_queue AND p.next_offset > greatest(c.next_offset, p.first_offset)
$$;
