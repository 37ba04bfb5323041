-- The first offset stored at or after a time, or the partition's end. Times rise with offsets, so it bisects.
CREATE OR REPLACE FUNCTION ackbridge.offset_at(p_partition ackbridge.partitions, p_time timestamptz)
RETURNS bigint LANGUAGE plpgsql STABLE AS $$
DECLARE
  v_low bigint := p_partition.first_offset;
  v_high bigint := p_partition.next_offset;
  v_middle record;
BEGIN
  IF p_time IS NULL OR p_time <= p_partition.created_at THEN RETURN v_low; END IF;
  IF p_time > p_partition.written_at THEN RETURN v_high; END IF;
  WHILE v_low < v_high LOOP
    SELECT s.first_offset, s.end_offset, s.created_at INTO STRICT v_middle
    FROM ackbridge.segment_at(p_partition.id, (v_low + v_high) / 2) s;
    IF v_middle.created_at >= p_time THEN
      v_high := v_middle.first_offset;
    ELSE
      v_low := v_middle.end_offset;
    END IF;
  END LOOP;
  RETURN v_low;
END $$;
