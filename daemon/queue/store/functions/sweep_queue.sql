-- One short step of retention, on the queue where it is most overdue. False if it is due nowhere.
CREATE OR REPLACE FUNCTION ackbridge.sweep_queue() RETURNS boolean
LANGUAGE plpgsql AS $$
DECLARE
  v_started timestamptz;
  v_queue ackbridge.queues;
  v_any_age interval;
  v_consumed_age interval;
  v_wait_max interval;
  v_partitions bigint[];
  v_partition ackbridge.partitions;
  v_id bigint;
  v_keep_from bigint;
  v_with_dead_letters bigint[];
  v_removed boolean := false;
  v_resume_at bigint;
BEGIN
  PERFORM ackbridge.skip_flush();
  SELECT * INTO v_queue FROM ackbridge.queues WHERE sweep_at <= now() ORDER BY sweep_at LIMIT 1 FOR UPDATE SKIP LOCKED;
  IF NOT FOUND THEN RETURN false; END IF;
  IF (v_queue.options->>'retentionEnabled')::boolean THEN
    v_any_age := nullif((v_queue.options->>'retentionSeconds')::int, 0) * interval '1s';
    v_consumed_age := nullif((v_queue.options->>'completedRetentionSeconds')::int, 0) * interval '1s';
  END IF;
  v_wait_max := nullif((v_queue.options->>'maxWaitTimeSeconds')::int, 0) * interval '1s';

  -- In the order in which a commit locks them.
  v_partitions := ARRAY(SELECT id FROM (SELECT id FROM ackbridge.partitions WHERE queue_id = v_queue.id OFFSET 0) p
                        WHERE id >= v_queue.sweep_from ORDER BY id);
  v_started := clock_timestamp();
  FOREACH v_id IN ARRAY v_partitions LOOP
    v_resume_at := v_id;
    EXIT WHEN clock_timestamp() > v_started + interval '100ms';
    SELECT * INTO v_partition FROM ackbridge.partitions WHERE id = v_id;
    IF v_queue.name IS NULL THEN
      EXIT WHEN NOT ackbridge.trim_partition(v_id, v_partition.next_offset, 0);
      PERFORM ackbridge.remove_partition(v_partition);
    ELSIF v_partition.first_offset < v_partition.next_offset THEN
      v_keep_from := ackbridge.retained_from(v_partition, v_any_age, v_consumed_age, v_wait_max);
      IF v_keep_from > v_partition.first_offset THEN
        EXIT WHEN NOT ackbridge.trim_partition(v_id, v_keep_from, v_queue.dedupe_seconds);
      END IF;
    ELSIF v_partition.written_at < now() - greatest(interval '30 days', v_queue.dedupe_seconds * interval '1s') THEN
      v_with_dead_letters := coalesce(v_with_dead_letters, ARRAY(
        SELECT DISTINCT partition_id FROM ackbridge.dead_letters WHERE queue_id = v_queue.id));
      -- A route still has to settle its run, and a group without a subscription would skip the next push.
      IF v_id <> ALL (v_with_dead_letters) AND NOT EXISTS (
        SELECT FROM ackbridge.groups g,
                    LATERAL (SELECT holder FROM ackbridge.cursors WHERE group_id = g.id AND partition_id = v_id LIMIT 1) c
        WHERE g.queue_id = v_queue.id AND (g.subscribed_at IS NULL OR c.holder IS NOT NULL)) THEN
        v_removed := ackbridge.remove_partition(v_partition) OR v_removed;
      END IF;
    END IF;
    v_resume_at := NULL;
  END LOOP;
  IF v_removed THEN PERFORM ackbridge.announce_reset(v_queue.id); END IF;

  IF v_resume_at IS NOT NULL THEN
    UPDATE ackbridge.queues SET sweep_from = v_resume_at, sweep_at = now() WHERE id = v_queue.id;
  ELSIF v_queue.name IS NULL AND cardinality(v_partitions) = 0 AND v_queue.sweep_from = 0
        AND NOT EXISTS (SELECT FROM ackbridge.ids WHERE queue_id = v_queue.id)
        AND NOT EXISTS (SELECT FROM ackbridge.id_runs WHERE queue_id = v_queue.id) THEN
    DELETE FROM ackbridge.dead_letters WHERE queue_id = v_queue.id;
    DELETE FROM ackbridge.groups WHERE queue_id = v_queue.id;
    DELETE FROM ackbridge.queues WHERE id = v_queue.id;
  ELSE
    -- A twentieth of the shortest age, up to an hour; and seldom enough that many partitions cost little.
    UPDATE ackbridge.queues
    SET sweep_from = 0,
        sweep_at = now() + CASE WHEN name IS NULL THEN interval '1s' ELSE greatest(
          least(v_any_age, v_consumed_age, v_wait_max, interval '20h') / 20, interval '1s',
          (SELECT count(*) FROM ackbridge.partitions WHERE queue_id = v_queue.id) * interval '2ms') END
    WHERE id = v_queue.id;
  END IF;
  RETURN true;
END $$;
