-- Removes a partition with its cursors, if it is empty, and says whether it did.
CREATE OR REPLACE FUNCTION ackbridge.remove_partition(p_partition ackbridge.partitions) RETURNS boolean
LANGUAGE plpgsql AS $$
DECLARE
  v_group bigint;
BEGIN
  DELETE FROM ackbridge.partitions WHERE id = p_partition.id AND first_offset = next_offset;
  IF NOT FOUND THEN RETURN false; END IF;
  FOR v_group IN SELECT id FROM ackbridge.groups WHERE queue_id = p_partition.queue_id LOOP
    DELETE FROM ackbridge.cursors WHERE group_id = v_group AND partition_id = p_partition.id;
  END LOOP;
  RETURN true;
END $$;
