-- Fences every consumer of a group, before its cursors are moved or deleted.
CREATE OR REPLACE FUNCTION ackbridge.end_epoch(p_group bigint) RETURNS void
LANGUAGE sql AS $$
  SELECT ackbridge.own_group(p_group);
  UPDATE ackbridge.groups SET former_epoch = epoch, epoch = DEFAULT WHERE id = p_group;
  DELETE FROM ackbridge.holders WHERE group_id = p_group;
  DELETE FROM ackbridge.progress WHERE group_id = p_group;
  SELECT ackbridge.announce_reset(queue_id) FROM ackbridge.groups WHERE id = p_group;
$$;
