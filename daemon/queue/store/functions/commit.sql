-- Every append and acknowledgement, all or nothing. If a cursor has changed or an id is a duplicate, it
-- stores nothing and returns those objections; otherwise one `stored` row for each target.
-- Locks are taken in this order: group or permit, outbox rows and cursors as given, partitions by id.
CREATE OR REPLACE FUNCTION ackbridge.commit(
  p_origin bigint, p_stamp bigint,
  p_targets ackbridge.target[], p_segments ackbridge.new_segment[], p_suspects ackbridge.suspect[],
  p_moves ackbridge.cursor_move[], p_dead_letters ackbridge.new_dead_letter[],
  p_outbox bigint[],  -- The rows of `outbox` that the appends come from.
  p_only_group bigint,  -- Unless NULL, the one group that the appends are for.
  -- A route commits as a holder of a group here, or under a permit of an epoch elsewhere.
  p_group bigint, p_holder bigint, p_epoch text, p_name text, p_receipt bigint, p_receipt_bytes bytea)
RETURNS TABLE (kind text, item bigint, place bigint, partition_number bigint, at_offset bigint,
               created_us bigint, queue_number bigint, wait_ms bigint, tail_start bigint)
LANGUAGE plpgsql AS $$
DECLARE
  v_now timestamptz;
  v_outbox tid[];
  v_cursors tid[];
  v_is_stale boolean;
  v_rows tid[];
  v_ids bigint[];
  v_queues bigint[];
  v_firsts bigint[];
  v_windows int[];
  v_waits bigint[];
  v_indexed boolean[];
BEGIN
  IF p_holder <> 0 THEN
    PERFORM ackbridge.check_holder(p_group, p_holder);
  ELSIF p_epoch <> '' THEN
    PERFORM FROM ackbridge.permits WHERE epoch = p_epoch AND name = p_name FOR SHARE;
    IF NOT FOUND THEN
      RAISE 'the permit of `%` was revoked', p_name USING ERRCODE = 'AB001';
    END IF;
  END IF;

  IF cardinality(p_outbox) > 0 THEN
    SELECT array_agg(o.ctid) INTO v_outbox
    FROM unnest(p_outbox) u(id), LATERAL (SELECT ctid FROM ackbridge.outbox WHERE id = u.id FOR UPDATE) o;
    IF cardinality(v_outbox) IS DISTINCT FROM cardinality(p_outbox) THEN
      kind := 'stale';
      RETURN NEXT;
      RETURN;
    END IF;
  END IF;

  IF cardinality(p_moves) > 0 THEN
    SELECT array_agg(c.ctid), bool_or((
             CASE WHEN p_holder <> 0 THEN c.holder = p_holder
                  ELSE c.stamp = m.stamp AND (NOT m.needs_live_lease OR c.expires_at > clock_timestamp())
             END) IS NOT TRUE)
    INTO v_cursors, v_is_stale
    FROM unnest(p_moves) m
    LEFT JOIN LATERAL (SELECT ctid, holder, stamp, expires_at FROM ackbridge.cursors
                       WHERE group_id = m.group_id AND partition_id = m.partition_id FOR UPDATE) c ON true;
    IF v_is_stale THEN
      kind := 'stale';
      RETURN NEXT;
      RETURN;
    END IF;
  END IF;

  IF cardinality(p_targets) > 0 THEN
    SELECT * INTO v_rows, v_ids, v_queues, v_firsts, v_windows, v_waits, v_now, v_indexed
    FROM ackbridge.lock_targets(p_targets);
    -- Times rise with offsets even if the clock steps back.
    v_now := greatest(v_now, clock_timestamp());

    IF cardinality(p_suspects) > 0 OR true = ANY (v_indexed) THEN
      RETURN QUERY
      SELECT 'duplicate', d.target, d.place, v_ids[d.target], d.message_offset, ackbridge.micros(d.created_at),
             NULL::bigint, NULL::bigint, NULL::bigint
      FROM ackbridge.find_duplicates(p_segments, p_suspects, v_ids, v_indexed, v_windows, v_now) d;
      IF FOUND THEN RETURN; END IF;
    END IF;

    INSERT INTO ackbridge.segments
      (partition_id, first_offset, end_offset, created_at, only_group, ids, trace_ids, producer, payloads)
    SELECT v_ids[s.target], v_firsts[s.target] + s.start, v_firsts[s.target] + s.start + s.count, v_now,
           p_only_group, s.ids, s.trace_ids, s.producer, s.payloads
    FROM unnest(p_segments) s;

    RETURN QUERY
    UPDATE ackbridge.partitions p
    SET next_offset = p.next_offset + t.count, written_at = v_now,
        private_to = CASE WHEN p_only_group IS NULL THEN p.private_to ELSE p.next_offset + t.count END,
        tail_stamp = CASE WHEN t.remembers THEN p_stamp ELSE p.tail_stamp END,
        tail_from = CASE WHEN t.remembers AND p.tail_stamp = 0 THEN p.next_offset ELSE p.tail_from END,
        tail_to = CASE WHEN t.remembers THEN p.next_offset + t.count ELSE p.tail_to END
    FROM (SELECT u.ordinality AS n, u.count, u.has_ids AND v_windows[u.ordinality] > 0 AS remembers
          FROM unnest(p_targets) WITH ORDINALITY u) t
    WHERE p.ctid = v_rows[t.n]
    RETURNING 'stored'::text, t.n, NULL::bigint, p.id, v_firsts[t.n], (SELECT ackbridge.micros(v_now)), p.queue_id,
              v_waits[t.n], CASE WHEN t.remembers THEN p.tail_from END;
  END IF;

  IF v_outbox IS NOT NULL THEN
    DELETE FROM ackbridge.outbox WHERE ctid = ANY (v_outbox);
  END IF;

  IF cardinality(p_dead_letters) > 0 THEN
    INSERT INTO ackbridge.dead_letters
      (id, queue_id, group_name, partition_id, message_offset, failed_at, failures, transaction_id, error, payload)
    SELECT ackbridge.message_id(g.queue_id, nextval('ackbridge.dead_letter_numbers'), now()),
           g.queue_id, g.name, d.partition_id, d.message_offset, now(), d.failures,
           coalesce(ackbridge.item_at(s.ids, d.message_offset - s.first_offset),
                    ackbridge.message_id(d.partition_id, d.message_offset, s.created_at)::text),
           d.error, ackbridge.item_at(s.payloads, d.message_offset - s.first_offset)
    FROM unnest(p_dead_letters) d, ackbridge.segment_at(d.partition_id, d.message_offset) s,
         LATERAL (SELECT * FROM ackbridge.groups WHERE id = d.group_id LIMIT 1) g;
  END IF;

  IF cardinality(p_moves) > 0 THEN
    UPDATE ackbridge.cursors c
    SET stamp = p_stamp, next_offset = m.next_offset, consumed = c.consumed + m.next_offset - c.next_offset,
        failures = m.failures, failed_offset = m.failed_offset,
        not_before = CASE WHEN m.delay_ms > 0 THEN clock_timestamp() + m.delay_ms * interval '1ms' END,
        lease_end = CASE WHEN NOT m.ends_lease THEN c.lease_end END,
        holder = CASE WHEN NOT m.ends_lease THEN c.holder END,
        expires_at = CASE WHEN NOT m.ends_lease THEN c.expires_at END,
        lease = CASE WHEN NOT m.ends_lease THEN c.lease END
    FROM unnest(p_moves) WITH ORDINALITY m
    WHERE c.ctid = v_cursors[m.ordinality];
  END IF;

  IF p_receipt <> 0 AND p_holder <> 0 THEN
    INSERT INTO ackbridge.progress VALUES (p_group, p_name, p_receipt)
    ON CONFLICT (group_id, name) DO UPDATE SET receipt = excluded.receipt;
  ELSIF p_receipt <> 0 THEN
    INSERT INTO ackbridge.receipts VALUES (p_epoch, p_name, p_receipt, p_receipt_bytes);
  END IF;

  INSERT INTO ackbridge.feed (origin, changes)
  SELECT p_origin, array_agg(change) FROM (
    SELECT (v_queues[t.ordinality], NULL, v_ids[t.ordinality], v_firsts[t.ordinality],
            v_firsts[t.ordinality] + t.count, v_waits[t.ordinality])::ackbridge.change
    FROM unnest(p_targets) WITH ORDINALITY t
    UNION ALL
    SELECT (m.queue_id, m.group_id, m.partition_id, m.next_offset, m.next_offset, m.delay_ms)::ackbridge.change
    FROM unnest(p_moves) m WHERE m.ends_lease) changes(change)
  HAVING count(*) > 0;
END $$;
