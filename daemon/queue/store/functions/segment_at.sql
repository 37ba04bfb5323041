-- The segment that holds an offset, unless it has been deleted.
CREATE OR REPLACE FUNCTION ackbridge.segment_at(p_partition bigint, p_offset bigint)
RETURNS SETOF ackbridge.segments LANGUAGE sql STABLE AS $$
  SELECT * FROM (SELECT * FROM ackbridge.segments s
                 WHERE s.partition_id = p_partition AND s.end_offset > p_offset
                 ORDER BY s.end_offset LIMIT 1) s
  WHERE s.first_offset <= p_offset
$$;
