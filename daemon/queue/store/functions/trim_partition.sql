-- Deletes whole segments below an offset. False if there were too many for one step.
CREATE OR REPLACE FUNCTION ackbridge.trim_partition(p_id bigint, p_below bigint, p_dedupe_seconds int)
RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
  c_segments_max CONSTANT int := 2000;
  v_partition ackbridge.partitions;
  v_count int;
  v_end bigint;
BEGIN
  SELECT * INTO v_partition FROM ackbridge.partitions WHERE id = p_id FOR UPDATE;
  SELECT count(*), max(end_offset) INTO v_count, v_end
  FROM (SELECT end_offset FROM ackbridge.segments
        WHERE partition_id = p_id AND end_offset > v_partition.first_offset AND end_offset <= p_below
        ORDER BY end_offset LIMIT c_segments_max) s;
  IF v_count = 0 THEN RETURN true; END IF;

  -- An id is a duplicate for its whole window, even when its message has gone.
  IF v_partition.tail_stamp <> 0 AND v_partition.tail_from < v_end THEN
    PERFORM ackbridge.index_ids(v_partition, v_end, now() - p_dedupe_seconds * interval '1s');
  END IF;
  DELETE FROM ackbridge.segments
  WHERE partition_id = p_id AND end_offset > v_partition.first_offset AND end_offset <= v_end;
  DELETE FROM ackbridge.consumed WHERE partition_id = p_id AND end_offset <= v_end;
  UPDATE ackbridge.partitions SET first_offset = v_end WHERE id = p_id;
  RETURN v_count < c_segments_max;
END $$;
