-- A group's backlog, given the partitions in which it has any.
CREATE OR REPLACE FUNCTION ackbridge.survey(
  p_queue bigint, p_group bigint, p_unfinished bigint[],
  OUT o_lag bigint, OUT o_pending bigint, OUT o_dead_letters bigint, OUT o_oldest_ms bigint, OUT o_paused boolean)
LANGUAGE plpgsql STABLE AS $$
BEGIN
  SELECT coalesce(sum(p.next_offset - greatest(c.delivered_to, c.next_offset, p.first_offset)), 0),
         coalesce(sum(greatest(c.delivered_to - greatest(c.next_offset, p.first_offset), 0)), 0),
         ackbridge.millis_until(now(), min((SELECT created_at FROM ackbridge.segment_at(p.id, c.next_offset)
                                            WHERE c.delivered_to > c.next_offset)))
  INTO o_lag, o_pending, o_oldest_ms
  FROM unnest(p_unfinished) u(id)
  CROSS JOIN LATERAL (SELECT * FROM ackbridge.partitions WHERE id = u.id LIMIT 1) p
  LEFT JOIN LATERAL (SELECT * FROM ackbridge.cursors WHERE group_id = p_group AND partition_id = u.id LIMIT 1) c ON true;

  SELECT g.paused, (SELECT count(*) FROM ackbridge.dead_letters WHERE queue_id = p_queue AND group_name = g.name)
  INTO o_paused, o_dead_letters FROM ackbridge.groups g WHERE g.id = p_group;
END $$;
