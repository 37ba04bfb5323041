-- Gives the runs of the revoked `p_name` to `p_holder`, and returns them.
CREATE OR REPLACE FUNCTION ackbridge.adopt_holder(p_group bigint, p_holder bigint, p_name text)
RETURNS TABLE (partition_number bigint, run_first bigint, run_end bigint, wait_ms bigint)
LANGUAGE plpgsql AS $$
DECLARE
  v_former bigint;
BEGIN
  PERFORM ackbridge.own_group(p_group);
  PERFORM ackbridge.check_holder(p_group, p_holder);
  DELETE FROM ackbridge.holders WHERE group_id = p_group AND name = p_name AND NOT permitted RETURNING id INTO v_former;
  IF NOT FOUND THEN RETURN; END IF;
  RETURN QUERY
  UPDATE ackbridge.cursors SET holder = p_holder WHERE group_id = p_group AND holder = v_former
  RETURNING partition_id, next_offset, lease_end, ackbridge.millis_until(not_before, clock_timestamp());
END $$;
