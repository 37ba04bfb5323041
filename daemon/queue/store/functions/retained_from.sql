-- The first offset of a partition that its queue's options keep. NULL is an option that is off. Without
-- `p_any_age` and `p_consumed_age`, a message stays for a week after every group has finished it.
CREATE OR REPLACE FUNCTION ackbridge.retained_from(
  p_partition ackbridge.partitions, p_any_age interval, p_consumed_age interval, p_wait_max interval)
RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
  v_consumed bigint := ackbridge.consumed_to(p_partition);
  v_from bigint := ackbridge.offset_at(p_partition, now() - least(p_any_age, p_wait_max));
BEGIN
  IF p_consumed_age IS NOT NULL THEN
    RETURN greatest(v_from, least(v_consumed, ackbridge.offset_at(p_partition, now() - p_consumed_age)));
  ELSIF p_any_age IS NOT NULL THEN
    RETURN v_from;
  END IF;

  -- A seek or a new group has made these unread again.
  DELETE FROM ackbridge.consumed WHERE partition_id = p_partition.id AND end_offset > v_consumed;
  IF v_consumed > p_partition.first_offset THEN
    INSERT INTO ackbridge.consumed VALUES (p_partition.id, v_consumed, now()) ON CONFLICT DO NOTHING;
  END IF;
  RETURN greatest(v_from, (SELECT max(end_offset) FROM ackbridge.consumed
                           WHERE partition_id = p_partition.id AND noted_at <= now() - interval '7 days'));
END $$;
