-- Leases a run from each wanted partition that is free and has messages that are due. Returns a row for
-- each wanted run, in order, and then the segments of the runs; or nothing if the epoch has ended.
-- With `p_adopted` it reads from runs that `p_holder` already has.
CREATE OR REPLACE FUNCTION ackbridge.claim(
  p_origin bigint, p_stamp bigint, p_group bigint, p_epoch text, p_holder bigint, p_adopted boolean,
  p_lease_bytes_max bigint, p_wanted ackbridge.wanted_run[])
RETURNS TABLE (run_number bigint, run_first bigint, run_end bigint, partition_name text, run_head bigint,
               run_skipped bigint, run_wait_ms bigint, run_deliveries int, run_delivered_to bigint,
               run_failures int, run_failed_offset bigint,
               created_us bigint, segment_ids text, segment_trace_ids text, segment_producer text,
               segment_payloads text)
LANGUAGE plpgsql AS $$
DECLARE
  v_group record;
  v_now timestamptz;
  v_runs ackbridge.run[];
  v_auto_acks boolean;
  v_passes boolean;
BEGIN
  IF p_holder <> 0 THEN
    PERFORM ackbridge.check_holder(p_group, p_holder);
  ELSE
    PERFORM ackbridge.share_group(p_group);
  END IF;
  SELECT g.queue_id, g.start_at, q.lease_seconds, q.delay_seconds * interval '1s' AS delay,
         greatest(q.delay_seconds, q.gather_seconds) * interval '1s' AS first_delay,
         EXISTS (SELECT FROM unnest(p_wanted) w WHERE (SELECT true FROM ackbridge.cursors
                 WHERE group_id = p_group AND partition_id = w.partition_id) IS NULL) AS lacks_cursors
  INTO v_group
  FROM ackbridge.groups g,
       LATERAL (SELECT lease_seconds, delay_seconds, gather_seconds FROM ackbridge.queues WHERE id = g.queue_id LIMIT 1) q
  WHERE g.id = p_group AND g.epoch = p_epoch;
  IF NOT FOUND THEN RETURN; END IF;

  -- Starting a statement costs more than a few rows do.
  IF v_group.lacks_cursors THEN
    INSERT INTO ackbridge.cursors (group_id, partition_id, next_offset)
    SELECT p_group, w.partition_id, ackbridge.offset_at(p.whole, v_group.start_at)
    FROM unnest(p_wanted) w,
         LATERAL (SELECT p AS whole FROM ackbridge.partitions p WHERE p.id = w.partition_id LIMIT 1) p
    WHERE (SELECT true FROM ackbridge.cursors WHERE group_id = p_group AND partition_id = w.partition_id) IS NULL
    ORDER BY w.partition_id
    ON CONFLICT DO NOTHING;
  END IF;

  v_now := clock_timestamp();
  WITH wanted AS MATERIALIZED (
    SELECT w.*, c.ctid AS cursor_row, c.deliveries, c.delivered_to, c.failures, c.failed_offset, p.name,
           c.next_offset < p.private_to AS may_pass, c.next_offset,
           CASE WHEN c.next_offset < p.private_to THEN ackbridge.next_for_group(p.id, c.next_offset, p.next_offset, p_group)
                ELSE coalesce(greatest(c.next_offset, p.first_offset), 0) END AS first_offset,
           greatest(p.first_offset - c.next_offset, 0) AS skipped,
           coalesce(CASE WHEN p_adopted THEN c.lease_end ELSE p.next_offset END, 0) AS head,
           CASE WHEN p.name IS NULL THEN NULL
                -- Locked by a commit, which will say if it frees the cursor, or by another claim.
                WHEN c.ctid IS NULL THEN v_now + interval '10ms'
                WHEN c.holder IS NOT NULL AND NOT (p_adopted AND c.holder = p_holder) THEN v_now + interval '1min'
                ELSE greatest(c.expires_at, c.not_before) END AS busy_until
    FROM unnest(p_wanted) WITH ORDINALITY w
    LEFT JOIN LATERAL (SELECT id, name, first_offset, next_offset, private_to FROM ackbridge.partitions
                       WHERE id = w.partition_id LIMIT 1) p ON true
    LEFT JOIN LATERAL (SELECT ctid, next_offset, deliveries, delivered_to, failures, failed_offset, holder, lease_end,
                              expires_at, not_before FROM ackbridge.cursors
                       WHERE group_id = p_group AND partition_id = w.partition_id FOR UPDATE SKIP LOCKED) c ON true
  ), sized AS (
    SELECT w.*, least(s.end_offset, w.first_offset + w.count, w.head) AS end_offset, s.end_offset IS NOT NULL AS has_messages,
           greatest(w.busy_until, CASE WHEN NOT p_adopted AND v_group.first_delay > '0'
                                       THEN s.created_at + v_group.first_delay END) AS due,
           s.bytes, sum(s.bytes) OVER (PARTITION BY w.lease COLLATE "C" ORDER BY w.ordinality) AS lease_bytes
    FROM wanted w, LATERAL (
      SELECT max(s.end_offset) AS end_offset, min(s.created_at) AS created_at, max(s.total) AS bytes
      FROM (SELECT s.end_offset, s.first_offset, s.created_at,
                   sum(octet_length(s.payloads)) OVER so_far AS total,
                   count(*) FILTER (WHERE s.only_group <> p_group) OVER so_far AS foreign_segments
            FROM ackbridge.segments_between(w.partition_id, w.first_offset, least(w.first_offset + w.count, w.head)) s
            WHERE w.busy_until IS NULL OR w.busy_until <= v_now
            WINDOW so_far AS (ORDER BY s.end_offset ROWS UNBOUNDED PRECEDING)) s
      WHERE s.first_offset <= w.first_offset
         OR (s.total <= w.bytes_max AND s.foreign_segments = 0
             AND (p_adopted OR v_group.delay = '0' OR s.created_at <= v_now - v_group.delay))) s
  ), decided AS (
    SELECT *, has_messages AND (due IS NULL OR due <= v_now) AND (lease_bytes = bytes OR lease_bytes <= p_lease_bytes_max) AS taken,
           CASE WHEN seconds > 0 THEN seconds ELSE v_group.lease_seconds END AS lease_seconds
    FROM sized
  )
  SELECT array_agg((cursor_row, partition_id, name, first_offset,
                    CASE WHEN taken THEN end_offset ELSE first_offset END, head, skipped,
                    CASE WHEN NOT taken THEN ackbridge.millis_until(due, v_now)
                         WHEN auto_ack THEN 0
                         WHEN p_holder <> 0 THEN 60000
                         ELSE lease_seconds * 1000 END,
                    deliveries, delivered_to, failures, failed_offset, lease, lease_seconds,
                    auto_ack, may_pass AND first_offset > next_offset AND NOT taken)::ackbridge.run ORDER BY ordinality),
         bool_or(taken AND auto_ack), bool_or(may_pass)
  INTO v_runs, v_auto_acks, v_passes FROM decided;

  IF NOT p_adopted THEN
    UPDATE ackbridge.cursors c
    SET stamp = p_stamp, not_before = NULL, holder = nullif(p_holder, 0),
        next_offset = CASE WHEN r.auto_ack THEN r.end_offset ELSE r.first_offset END,
        consumed = c.consumed + CASE WHEN r.auto_ack THEN r.end_offset - r.first_offset ELSE 0 END,
        deliveries = CASE WHEN r.first_offset < c.delivered_to THEN c.deliveries + 1 ELSE 1 END,
        delivered_to = greatest(c.delivered_to, r.end_offset),
        lease_end = CASE WHEN NOT r.auto_ack THEN r.end_offset END,
        lease = CASE WHEN NOT r.auto_ack AND p_holder = 0 THEN r.lease END,
        expires_at = CASE WHEN NOT r.auto_ack AND p_holder = 0 THEN v_now + r.seconds * interval '1s' END
    FROM unnest(v_runs) r
    WHERE c.ctid = r.cursor_row AND r.end_offset > r.first_offset;
  END IF;

  IF v_passes THEN
    UPDATE ackbridge.cursors c SET stamp = p_stamp, next_offset = r.first_offset
    FROM unnest(v_runs) r WHERE c.ctid = r.cursor_row AND r.passes AND c.lease_end IS NULL;
  END IF;

  IF p_holder = 0 THEN
    INSERT INTO ackbridge.leases
    SELECT r.lease COLLATE "C", p_group, array_agg(r.partition_id) FROM unnest(v_runs) r
    WHERE r.end_offset > r.first_offset AND NOT r.auto_ack GROUP BY 1;
  END IF;

  IF v_auto_acks THEN
    INSERT INTO ackbridge.feed (origin, changes)
    SELECT p_origin, array_agg((v_group.queue_id, p_group, r.partition_id, r.end_offset, r.end_offset, 0)::ackbridge.change)
    FROM unnest(v_runs) r WHERE r.end_offset > r.first_offset AND r.auto_ack;
  ELSE
    -- A crash that forgets a lease also ends it: its acks are refused, and its messages delivered again.
    PERFORM ackbridge.skip_flush();
  END IF;

  RETURN QUERY
  SELECT r.ordinality, r.first_offset, r.end_offset, r.name, r.head, r.skipped, r.wait_ms, r.deliveries,
         r.delivered_to, r.failures, r.failed_offset, NULL::bigint, NULL::text, NULL::text, NULL::text, NULL::text
  FROM unnest(v_runs) WITH ORDINALITY r;

  -- Cutting a segment pays only when little of it is wanted.
  RETURN QUERY
  SELECT s.run, CASE WHEN cut THEN s.first_offset + low ELSE s.first_offset END,
         CASE WHEN cut THEN s.first_offset + high ELSE s.end_offset END, NULL::text, NULL::bigint, NULL::bigint,
         NULL::bigint, NULL::int, NULL::bigint, NULL::int, NULL::bigint, ackbridge.micros(s.created_at),
         CASE WHEN cut THEN ackbridge.items_between(s.ids, low, high) ELSE s.ids END,
         CASE WHEN cut THEN ackbridge.items_between(s.trace_ids, low, high) ELSE s.trace_ids END, s.producer,
         CASE WHEN cut THEN ackbridge.items_between(s.payloads, low, high) ELSE s.payloads END
  FROM (SELECT r.ordinality AS run, s.*, greatest(r.first_offset - s.first_offset, 0) AS low,
               least(r.end_offset, s.end_offset) - s.first_offset AS high,
               (r.end_offset - r.first_offset) * 4 <= s.end_offset - s.first_offset AS cut
        FROM unnest(v_runs) WITH ORDINALITY r, ackbridge.segments_between(r.partition_id, r.first_offset, r.end_offset) s
        OFFSET 0) s;
END $$;
