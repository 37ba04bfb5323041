-- A group's backlog, given the partitions in which it has any.
CREATE OR REPLACE FUNCTION ackbridge.survey(
  p_queue bigint, p_group bigint, p_group_name text, p_unfinished bigint[],
  OUT o_lag bigint, OUT o_pending bigint, OUT o_dead_letters bigint)
LANGUAGE plpgsql STABLE AS $$
BEGIN
  SELECT coalesce(sum(p.next_offset - greatest(c.delivered_to, c.next_offset, p.first_offset)), 0),
         coalesce(sum(greatest(c.delivered_to - greatest(c.next_offset, p.first_offset), 0)), 0)
  INTO o_lag, o_pending
  FROM unnest(p_unfinished) u(id)
  CROSS JOIN LATERAL (SELECT * FROM ackbridge.partitions WHERE id = u.id LIMIT 1) p
  LEFT JOIN LATERAL (SELECT * FROM ackbridge.cursors WHERE group_id = p_group AND partition_id = u.id LIMIT 1) c ON true;
  SELECT count(*) INTO o_dead_letters FROM ackbridge.dead_letters WHERE queue_id = p_queue AND group_name = p_group_name;
END $$;
