-- The new ids that their partitions already hold. A daemon that knows a partition's tail names the few
-- messages there that could match, as suspects; for any other the tail is indexed first.
CREATE OR REPLACE FUNCTION ackbridge.find_duplicates(
  p_targets ackbridge.target[], p_segments ackbridge.new_segment[], p_suspects ackbridge.suspect[],
  p_partitions bigint[], p_windows int[], p_now timestamptz)
RETURNS TABLE (target bigint, place bigint, message_offset bigint, created_at timestamptz)
LANGUAGE plpgsql AS $$
DECLARE
  v_indexed boolean[];
BEGIN
  PERFORM ackbridge.index_ids(p.whole, (p.whole).tail_to, p_now - p_windows[t.ordinality] * interval '1s')
  FROM unnest(p_targets) WITH ORDINALITY t,
       LATERAL (SELECT p AS whole FROM ackbridge.partitions p
                WHERE p.id = p_partitions[t.ordinality] AND p.tail_stamp NOT IN (0, t.tail_stamp) LIMIT 1) p
  WHERE t.has_ids;

  SELECT array_agg(t.has_ids AND (SELECT p.indexed_at > p_now - p_windows[t.ordinality] * interval '1s'
                                  FROM ackbridge.partitions p WHERE p.id = p_partitions[t.ordinality]))
  INTO v_indexed FROM unnest(p_targets) WITH ORDINALITY t;

  IF true = ANY (v_indexed) THEN
    RETURN QUERY
    SELECT s.target, s.start + i.n - 1, known.message_offset, known.created_at
    FROM unnest(p_segments) s, string_to_table(s.ids COLLATE "C", chr(30)) WITH ORDINALITY i(id, n),
         LATERAL (SELECT * FROM ackbridge.ids k
                  WHERE k.partition_id = p_partitions[s.target] AND k.key = ackbridge.id_key(i.id)
                    AND k.created_at > p_now - p_windows[s.target] * interval '1s' LIMIT 1) known
    WHERE v_indexed[s.target] AND i.id <> '';
  END IF;

  IF cardinality(p_suspects) > 0 THEN
    RETURN QUERY
    SELECT u.target, u.place, u.message_offset, s.created_at
    FROM unnest(p_suspects) u, ackbridge.segment_at(p_partitions[u.target], u.message_offset) s
    WHERE ackbridge.item_at(s.ids, u.message_offset - s.first_offset) = u.id
      AND s.created_at > p_now - p_windows[u.target] * interval '1s';
  END IF;
END $$;
