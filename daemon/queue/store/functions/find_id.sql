-- The indexed messages of a partition whose id has this key.
CREATE OR REPLACE FUNCTION ackbridge.find_id(p_partition bigint, p_key text)
RETURNS TABLE (message_offset bigint, created_at timestamptz) LANGUAGE sql STABLE AS $$
  SELECT i.message_offset, i.created_at FROM ackbridge.ids i WHERE i.partition_id = p_partition AND i.key = p_key
  UNION ALL
  SELECT r.offsets[r.place], r.times[r.place]
  FROM (SELECT offsets, times, array_position(keys, p_key) AS place FROM ackbridge.id_runs
        WHERE partition_id = p_partition AND last_key >= p_key ORDER BY last_key LIMIT 1) r
  WHERE r.place IS NOT NULL
$$;
