-- Creates the partitions that are missing and locks them all, in one order for every caller.
-- The arrays are in the order of `p_targets`.
CREATE OR REPLACE FUNCTION ackbridge.lock_targets(
  p_targets ackbridge.target[], OUT o_rows tid[], OUT o_ids bigint[], OUT o_queues bigint[],
  OUT o_firsts bigint[], OUT o_windows int[], OUT o_waits bigint[], OUT o_written_at timestamptz)
LANGUAGE plpgsql AS $$
BEGIN
  LOOP
    SELECT array_agg(p.id), array_agg(q.id), array_agg(q.dedupe_seconds),
           array_agg(greatest(q.delay_seconds, q.gather_seconds) * 1000::bigint)
    INTO o_ids, o_queues, o_windows, o_waits
    FROM unnest(p_targets) t
    LEFT JOIN LATERAL (SELECT * FROM ackbridge.queues WHERE name = t.queue LIMIT 1) q ON true
    LEFT JOIN LATERAL (SELECT id FROM ackbridge.partitions
                       WHERE queue_id = q.id AND name = t.partition LIMIT 1) p ON true;

    IF array_position(o_ids, NULL) IS NOT NULL THEN
      PERFORM ackbridge.ensure_queue(n.queue)
      FROM (SELECT DISTINCT t.queue FROM unnest(p_targets) t ORDER BY 1) n;
      INSERT INTO ackbridge.partitions (queue_id, name)
      SELECT q.id, t.partition
      FROM ROWS FROM (unnest(p_targets), unnest(o_ids)) t(queue, partition, count, has_ids, tail_stamp, id),
           LATERAL (SELECT id FROM ackbridge.queues WHERE name = t.queue LIMIT 1) q
      WHERE t.id IS NULL ORDER BY 1, 2
      ON CONFLICT DO NOTHING;
      CONTINUE;
    END IF;

    SELECT array_agg(p.ctid ORDER BY t.n), array_agg(p.next_offset ORDER BY t.n), max(p.written_at)
    INTO o_rows, o_firsts, o_written_at
    FROM (SELECT * FROM unnest(o_ids) WITH ORDINALITY u(id, n) ORDER BY id) t,
         LATERAL (SELECT ctid, next_offset, written_at FROM ackbridge.partitions WHERE id = t.id FOR UPDATE) p;
    -- Retention may have removed an empty one meanwhile.
    EXIT WHEN cardinality(o_rows) = cardinality(o_ids);
  END LOOP;
END $$;
