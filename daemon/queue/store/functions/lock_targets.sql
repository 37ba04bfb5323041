-- Creates the partitions that are missing and locks them all, in one order for every caller.
-- Indexes the tails that the caller needs and does not know. The arrays are in the order of `p_targets`.
CREATE OR REPLACE FUNCTION ackbridge.lock_targets(
  p_targets ackbridge.target[], OUT o_rows tid[], OUT o_ids bigint[], OUT o_queues bigint[],
  OUT o_firsts bigint[], OUT o_windows int[], OUT o_waits bigint[], OUT o_written_at timestamptz,
  OUT o_indexed boolean[])  -- Whether it has ids that must be looked for in the index.
LANGUAGE plpgsql AS $$
DECLARE
  v_unknown_tails bigint[];
BEGIN
  LOOP
    SELECT array_agg(p.id), array_agg(q.id), array_agg(q.dedupe_seconds),
           array_agg(greatest(q.delay_seconds, q.gather_seconds) * 1000::bigint)
    INTO o_ids, o_queues, o_windows, o_waits
    FROM unnest(p_targets) t
    LEFT JOIN LATERAL (SELECT id, dedupe_seconds, delay_seconds, gather_seconds FROM ackbridge.queues
                       WHERE name = t.queue LIMIT 1) q ON true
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

    SELECT array_agg(ctid), array_agg(next_offset), max(written_at),
           array_agg(has_ids AND indexed_at > now() - o_windows[n] * interval '1s'),
           array_agg(n) FILTER (WHERE has_ids AND tail_stamp NOT IN (0, known_stamp))
    INTO o_rows, o_firsts, o_written_at, o_indexed, v_unknown_tails
    FROM (SELECT t.n, t.has_ids, t.known_stamp, p.*
          FROM (SELECT u.ordinality AS n, u.has_ids, u.tail_stamp AS known_stamp, o_ids[u.ordinality] AS id
                FROM unnest(p_targets) WITH ORDINALITY u ORDER BY id) t,
               LATERAL (SELECT ctid, next_offset, written_at, indexed_at, tail_stamp FROM ackbridge.partitions
                        WHERE id = t.id FOR UPDATE) p
          ORDER BY t.n) locked;
    -- Retention may have removed an empty one meanwhile.
    CONTINUE WHEN cardinality(o_rows) IS DISTINCT FROM cardinality(o_ids);
    EXIT WHEN v_unknown_tails IS NULL;

    -- This moves their rows, so the loop looks again.
    PERFORM ackbridge.index_ids(p.whole, (p.whole).tail_to, now() - o_windows[n] * interval '1s')
    FROM unnest(v_unknown_tails) n,
         LATERAL (SELECT p AS whole FROM ackbridge.partitions p WHERE p.id = o_ids[n] LIMIT 1) p;
  END LOOP;
END $$;
