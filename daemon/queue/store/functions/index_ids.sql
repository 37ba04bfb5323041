-- Copies the chosen ids of a partition's tail, up to the segment that ends at `p_to`, into `ids`.
-- The caller holds the partition's lock.
CREATE OR REPLACE FUNCTION ackbridge.index_ids(p_partition ackbridge.partitions, p_to bigint, p_since timestamptz)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  v_newest timestamptz;
BEGIN
  WITH copied AS (
    INSERT INTO ackbridge.ids (queue_id, partition_id, message_offset, created_at, key)
    SELECT p_partition.queue_id, s.partition_id, s.first_offset + i.n - 1, s.created_at, ackbridge.id_key(i.id)
    FROM ackbridge.segments s, string_to_table(s.ids COLLATE "C", chr(30)) WITH ORDINALITY i(id, n)
    WHERE s.partition_id = p_partition.id AND s.end_offset > p_partition.tail_from AND s.end_offset <= p_to
      AND s.created_at > p_since AND i.id <> ''
    RETURNING created_at)
  SELECT max(created_at) INTO v_newest FROM copied;

  UPDATE ackbridge.partitions
  SET tail_from = p_to, tail_stamp = CASE WHEN p_to < tail_to THEN tail_stamp ELSE 0 END,
      indexed_at = greatest(indexed_at, v_newest)
  WHERE id = p_partition.id;
END $$;
