-- The segments nearest in time to these positions: the oldest after them, or the newest before them.
CREATE OR REPLACE FUNCTION ackbridge.read_segments(p_positions ackbridge.position[], p_backwards boolean, p_count_max bigint)
RETURNS TABLE (partition_id bigint, name text, first_offset bigint, end_offset bigint, created_us bigint, ids text,
               payloads text)
LANGUAGE sql STABLE SET jit = off AS $$
  SELECT s.partition_id, (SELECT p.name FROM ackbridge.partitions p WHERE p.id = s.partition_id), s.first_offset,
         s.end_offset, ackbridge.micros(s.created_at), s.ids, s.payloads
  FROM unnest(p_positions) u, LATERAL (
    (SELECT *, 1 AS direction FROM ackbridge.segments s
     WHERE NOT p_backwards AND s.partition_id = u.partition_id AND s.end_offset > u.message_offset AND s.only_group IS NULL
     ORDER BY s.end_offset LIMIT p_count_max)
    UNION ALL
    (SELECT *, -1 FROM ackbridge.segments s
     WHERE p_backwards AND s.partition_id = u.partition_id AND s.end_offset <= u.message_offset AND s.only_group IS NULL
     ORDER BY s.end_offset DESC LIMIT p_count_max)) s
  ORDER BY direction * ackbridge.micros(s.created_at), direction * s.partition_id, direction * s.end_offset
  LIMIT p_count_max
$$;
