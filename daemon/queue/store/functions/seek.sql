-- Puts a group's cursors, or one of them, before the first message stored at or after `p_time`.
-- Returns how many there were.
CREATE OR REPLACE FUNCTION ackbridge.seek(p_queue text, p_group text, p_partition text, p_time timestamptz)
RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
  v_queue bigint := (SELECT id FROM ackbridge.queues WHERE name = p_queue);
  v_group bigint;
  v_partitions bigint[];
BEGIN
  SELECT array_agg(id) INTO v_partitions FROM ackbridge.partitions
  WHERE queue_id = v_queue AND (p_partition IS NULL OR name = p_partition);
  IF v_partitions IS NULL THEN RETURN 0; END IF;
  SELECT id INTO v_group FROM ackbridge.ensure_group(v_queue, p_group);
  PERFORM ackbridge.own_group(v_group);

  IF p_partition IS NULL THEN
    PERFORM ackbridge.end_epoch(v_group);
    UPDATE ackbridge.groups SET subscribed_at = now(), mode = 'new' WHERE id = v_group AND subscribed_at IS NULL;
    -- No lease can outlive its epoch, not even on a partition that has just appeared.
    SELECT array_agg(id) INTO v_partitions FROM ackbridge.partitions WHERE queue_id = v_queue;
  ELSE
    -- The epoch stays, since the other partitions still need their receipts.
    UPDATE ackbridge.holders SET permitted = false
    WHERE id = (SELECT holder FROM ackbridge.cursors WHERE group_id = v_group AND partition_id = v_partitions[1]);
    PERFORM ackbridge.announce_reset(v_queue);
  END IF;

  PERFORM ackbridge.place_cursors(v_group, array_agg((p.id, ackbridge.offset_at(p, p_time))::ackbridge.position))
  FROM unnest(v_partitions) u(id) JOIN ackbridge.partitions p USING (id);
  RETURN cardinality(v_partitions);
END $$;
