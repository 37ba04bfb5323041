-- Moves a route's group back, never forward, to a time, or to the message `p_id` and in other partitions
-- to that one's time.
CREATE OR REPLACE FUNCTION ackbridge.rewind(p_queue text, p_group text, p_millis bigint, p_id text) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  v_group ackbridge.groups;
  v_time timestamptz := 'epoch'::timestamptz + p_millis * interval '1ms';
  v_partition bigint;
  v_offset bigint;
BEGIN
  SELECT g.* INTO v_group FROM ackbridge.groups g JOIN ackbridge.queues q ON q.id = g.queue_id
  WHERE q.name = p_queue AND g.name = p_group AND g.subscribed_at IS NOT NULL;
  IF NOT FOUND THEN
    RAISE 'the queue `%` has no group `%` yet; run the route first', p_queue, p_group USING ERRCODE = 'AB002';
  END IF;

  IF p_id IS NOT NULL THEN
    SELECT p.id, o.found_at, s.created_at INTO v_partition, v_offset, v_time
    FROM ackbridge.partitions p, ackbridge.offset_of(p.id, p_id, p.next_offset, NULL) o(found_at),
         ackbridge.segment_at(p.id, o.found_at) s
    WHERE p.queue_id = v_group.queue_id ORDER BY s.created_at LIMIT 1;
    IF NOT FOUND THEN
      RAISE 'the queue `%` holds no message with the id `%`', p_queue, left(p_id, 100) USING ERRCODE = 'AB002';
    END IF;
  END IF;

  PERFORM ackbridge.end_epoch(v_group.id);
  PERFORM ackbridge.place_cursors(v_group.id, array_agg((p.id, least(
            coalesce(c.next_offset, ackbridge.offset_at(p, v_group.start_at)),
            CASE WHEN p.id = v_partition THEN v_offset ELSE ackbridge.offset_at(p, v_time) END))::ackbridge.position))
  FROM ackbridge.partitions p LEFT JOIN ackbridge.cursors c ON c.group_id = v_group.id AND c.partition_id = p.id
  WHERE p.queue_id = v_group.queue_id;
END $$;
