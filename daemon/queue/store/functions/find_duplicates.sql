-- The new ids that their partitions already hold. A daemon that knows a partition's tail names the few
-- messages there that could match, as suspects. `p_indexed` marks the targets that may also have indexed ids.
CREATE OR REPLACE FUNCTION ackbridge.find_duplicates(
  p_segments ackbridge.new_segment[], p_suspects ackbridge.suspect[], p_partitions bigint[], p_indexed boolean[],
  p_windows int[], p_now timestamptz)
RETURNS TABLE (target bigint, place bigint, message_offset bigint, created_at timestamptz)
LANGUAGE plpgsql AS $$
BEGIN
  IF true = ANY (p_indexed) THEN
    -- An id above all that are indexed needs no look-up, and most producers' ids rise.
    RETURN QUERY
    SELECT s.target, s.start + i.n - 1, known.message_offset, known.created_at
    FROM unnest(p_segments) s,
         LATERAL (SELECT greatest((SELECT max(key) FROM ackbridge.ids WHERE partition_id = p_partitions[s.target]),
                                  (SELECT max(last_key) FROM ackbridge.id_runs WHERE partition_id = p_partitions[s.target]))
                  OFFSET 0) highest(key),
         LATERAL (SELECT n, ackbridge.id_key(id) AS key
                  FROM string_to_table(s.ids COLLATE "C", chr(30)) WITH ORDINALITY u(id, n)
                  WHERE id <> '' AND ackbridge.id_key(id) <= highest.key OFFSET 0) i,
         LATERAL (SELECT * FROM ackbridge.find_id(p_partitions[s.target], i.key) k
                  WHERE k.created_at > p_now - p_windows[s.target] * interval '1s' LIMIT 1) known
    WHERE p_indexed[s.target];
  END IF;

  IF cardinality(p_suspects) > 0 THEN
    RETURN QUERY
    SELECT u.target, u.place, u.message_offset, s.created_at
    FROM unnest(p_suspects) u, ackbridge.segment_at(p_partitions[u.target], u.message_offset) s
    WHERE ackbridge.item_at(s.ids, u.message_offset - s.first_offset) = u.id
      AND s.created_at > p_now - p_windows[u.target] * interval '1s';
  END IF;
END $$;
