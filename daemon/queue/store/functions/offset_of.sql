-- The offset below `p_below` of the message with this transaction id, or NULL. An id that the server made
-- tells its offset; a chosen one is looked for in the index, and then in the last `p_segments_max` segments.
CREATE OR REPLACE FUNCTION ackbridge.offset_of(p_partition bigint, p_id text, p_below bigint, p_segments_max bigint)
RETURNS bigint LANGUAGE plpgsql STABLE AS $$
DECLARE
  v_offset bigint;
BEGIN
  IF p_id ~ '^[0-9a-f-]{28}[0-9a-f]{8}$' THEN
    v_offset := p_below - 1 - ((p_below - 1 - ('x' || right(p_id, 8))::bit(32)::bigint) & 4294967295);
    PERFORM FROM ackbridge.segment_at(p_partition, v_offset) s
    WHERE ackbridge.message_id(p_partition, v_offset, s.created_at)::text = p_id;
    IF FOUND THEN RETURN v_offset; END IF;
  END IF;

  SELECT max(message_offset) INTO v_offset FROM ackbridge.find_id(p_partition, ackbridge.id_key(p_id))
  WHERE message_offset < p_below;
  IF v_offset IS NOT NULL THEN RETURN v_offset; END IF;

  SELECT s.first_offset + i.n - 1 INTO v_offset
  FROM (SELECT first_offset, ids FROM ackbridge.segments
        WHERE partition_id = p_partition
          AND end_offset <= (SELECT l.end_offset FROM ackbridge.segment_at(p_partition, p_below - 1) l)
        ORDER BY end_offset DESC LIMIT p_segments_max) s,
       string_to_table(s.ids COLLATE "C", chr(30)) WITH ORDINALITY i(id, n)
  WHERE strpos(s.ids COLLATE "C", p_id) > 0 AND i.id = p_id AND s.first_offset + i.n <= p_below
  LIMIT 1;
  RETURN v_offset;
END $$;
