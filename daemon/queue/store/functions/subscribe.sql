-- Creates the queue and the group if they are missing, and seeds the cursors that a first pop seeds: every
-- partition's, or that of `p_partition`. `p_mode` is all, new or timestamp.
CREATE OR REPLACE FUNCTION ackbridge.subscribe(
  p_queue text, p_group text, p_partition text, p_mode text, p_from text,
  OUT o_queue bigint, OUT o_group bigint, OUT o_epoch text, OUT o_partition bigint, OUT o_gather_ms int)
LANGUAGE plpgsql AS $$
DECLARE
  v_start timestamptz := CASE p_mode WHEN 'new' THEN 'infinity'
                                     WHEN 'timestamp' THEN ackbridge.parse_time('subscriptionFrom', p_from) END;
  v_subscribed boolean;
BEGIN
  o_queue := ackbridge.ensure_queue(p_queue);
  SELECT (options->>'minPopWaitTime')::int INTO o_gather_ms FROM ackbridge.queues WHERE id = o_queue;
  SELECT id, epoch, subscribed_at IS NOT NULL INTO o_group, o_epoch, v_subscribed
  FROM ackbridge.ensure_group(o_queue, p_group);

  IF p_partition IS NOT NULL THEN
    -- A missing partition is made here, so that its first push is new to a consumer that already waits.
    LOOP
      SELECT id INTO o_partition FROM ackbridge.partitions WHERE queue_id = o_queue AND name = p_partition;
      EXIT WHEN FOUND;
      INSERT INTO ackbridge.partitions (queue_id, name) VALUES (o_queue, p_partition) ON CONFLICT DO NOTHING;
    END LOOP;
    IF NOT v_subscribed THEN
      INSERT INTO ackbridge.cursors (group_id, partition_id, next_offset)
      SELECT o_group, p.id, ackbridge.offset_at(p, v_start) FROM ackbridge.partitions p WHERE p.id = o_partition
      ON CONFLICT DO NOTHING;
    END IF;
  ELSIF NOT v_subscribed THEN
    PERFORM ackbridge.own_group(o_group);
    UPDATE ackbridge.groups SET subscribed_at = now(), mode = p_mode, start_at = nullif(v_start, 'infinity')
    WHERE id = o_group AND subscribed_at IS NULL;
    IF FOUND THEN
      INSERT INTO ackbridge.cursors (group_id, partition_id, next_offset)
      SELECT o_group, p.id, ackbridge.offset_at(p, v_start) FROM ackbridge.partitions p WHERE p.queue_id = o_queue
      ON CONFLICT DO NOTHING;
    END IF;
  END IF;
END $$;
