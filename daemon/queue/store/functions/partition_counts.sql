-- The messages that each of a queue's partitions holds, as its slowest group sees them.
CREATE OR REPLACE FUNCTION ackbridge.partition_counts(p_queue bigint)
RETURNS TABLE (partition_id bigint, total bigint, pending bigint, processing bigint, completed bigint)
LANGUAGE sql STABLE AS $$
  SELECT p.id, p.next_offset - p.first_offset,
         p.next_offset - coalesce(s.next_offset + s.leased, p.first_offset), coalesce(s.leased, 0),
         coalesce(s.next_offset - p.first_offset, 0)
  FROM ackbridge.partitions p
  LEFT JOIN LATERAL (SELECT * FROM ackbridge.standings(p) ORDER BY next_offset, leased LIMIT 1) s ON true
  WHERE p.queue_id = p_queue
$$;
