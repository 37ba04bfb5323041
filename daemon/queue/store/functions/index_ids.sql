-- Indexes the chosen ids of a partition's tail, up to the segment that ends at `p_to`. Those above all of
-- `id_runs` become new runs, and the others rows of `ids`. The caller holds the partition's lock.
CREATE OR REPLACE FUNCTION ackbridge.index_ids(p_partition ackbridge.partitions, p_to bigint, p_since timestamptz)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  c_run_length CONSTANT int := 32;
  v_runs_end text COLLATE "C" := (SELECT coalesce(max(last_key), '') FROM ackbridge.id_runs WHERE partition_id = p_partition.id);
  v_newest timestamptz;
BEGIN
  WITH tail AS MATERIALIZED (
    SELECT ackbridge.id_key(i.id) COLLATE "C" AS key, s.first_offset + i.n - 1 AS message_offset, s.created_at
    FROM ackbridge.segments s, string_to_table(s.ids COLLATE "C", chr(30)) WITH ORDINALITY i(id, n)
    WHERE s.partition_id = p_partition.id AND s.end_offset > p_partition.tail_from AND s.end_offset <= p_to
      AND s.created_at > p_since AND s.only_group IS NULL AND i.id <> ''
    ORDER BY 1, 2 DESC
  ), singles AS (
    INSERT INTO ackbridge.ids (queue_id, partition_id, message_offset, created_at, key)
    SELECT p_partition.queue_id, p_partition.id, message_offset, created_at, key FROM tail WHERE key <= v_runs_end
  ), runs AS (
    INSERT INTO ackbridge.id_runs (queue_id, partition_id, created_at, last_key, keys, offsets, times)
    SELECT p_partition.queue_id, p_partition.id, max(created_at), max(key), array_agg(key), array_agg(message_offset),
           array_agg(created_at)
    FROM (SELECT *, (row_number() OVER () - 1) / c_run_length AS run FROM tail WHERE key > v_runs_end) t GROUP BY run
  )
  SELECT max(created_at) INTO v_newest FROM tail;

  UPDATE ackbridge.partitions
  SET tail_from = p_to, tail_stamp = CASE WHEN p_to < tail_to THEN tail_stamp ELSE 0 END,
      indexed_at = greatest(indexed_at, v_newest)
  WHERE id = p_partition.id;
END $$;
