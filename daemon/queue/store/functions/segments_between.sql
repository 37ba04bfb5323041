-- The segments that hold the offsets from `p_from` up to `p_to`, in order. Looks at no others.
CREATE OR REPLACE FUNCTION ackbridge.segments_between(p_partition bigint, p_from bigint, p_to bigint)
RETURNS SETOF ackbridge.segments LANGUAGE sql STABLE AS $$
  SELECT * FROM ackbridge.segments s
  WHERE p_from < p_to AND s.partition_id = p_partition AND s.end_offset > p_from AND s.first_offset < p_to
    AND s.end_offset <= (SELECT l.end_offset FROM ackbridge.segments l
                         WHERE l.partition_id = p_partition AND l.end_offset >= p_to
                         ORDER BY l.end_offset LIMIT 1)
  ORDER BY s.end_offset
$$;
