-- Deletes a group's cursors on one queue, or on all, and returns how many. The row stays, so that a route
-- that makes the group anew learns which epoch's receipts to discard.
CREATE OR REPLACE FUNCTION ackbridge.delete_group(p_group text, p_queue text, p_delete_metadata boolean)
RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
  v_group bigint;
  v_deleted bigint;
  v_total bigint := 0;
BEGIN
  FOR v_group IN SELECT g.id FROM ackbridge.groups g JOIN ackbridge.queues q ON q.id = g.queue_id
                 WHERE g.name = p_group AND (p_queue IS NULL OR q.name = p_queue) ORDER BY g.id LOOP
    PERFORM ackbridge.end_epoch(v_group);
    DELETE FROM ackbridge.cursors WHERE group_id = v_group;
    GET DIAGNOSTICS v_deleted = ROW_COUNT;
    v_total := v_total + v_deleted;
    IF p_delete_metadata THEN
      UPDATE ackbridge.groups SET subscribed_at = NULL, mode = NULL, start_at = NULL WHERE id = v_group;
    ELSE
      UPDATE ackbridge.groups SET start_at = subscribed_at WHERE id = v_group AND mode = 'new';
    END IF;
  END LOOP;
  RETURN v_total;
END $$;
