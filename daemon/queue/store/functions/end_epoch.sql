-- Fences every consumer of a group, before its cursors are moved or deleted.
CREATE OR REPLACE FUNCTION ackbridge.end_epoch(p_group bigint) RETURNS void
LANGUAGE sql AS $$
  SELECT ackbridge.own_group(p_group);
  -- `former_epoch` lists the last 100, since no route may have run in between to delete their receipts.
  UPDATE ackbridge.groups
  SET former_epoch = array_to_string((epoch || string_to_array(former_epoch, ' '))[:100], ' '), epoch = DEFAULT
  WHERE id = p_group;
  DELETE FROM ackbridge.holders WHERE group_id = p_group;
  DELETE FROM ackbridge.progress WHERE group_id = p_group;
  SELECT ackbridge.announce_reset(queue_id) FROM ackbridge.groups WHERE id = p_group;
$$;
