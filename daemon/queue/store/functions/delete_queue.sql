-- Takes the queue's name away, so that it is gone at once however large it is. The sweep frees its space.
CREATE OR REPLACE FUNCTION ackbridge.delete_queue(p_name text) RETURNS boolean
LANGUAGE plpgsql AS $$
DECLARE
  v_queue bigint;
  v_group bigint;
BEGIN
  UPDATE ackbridge.queues SET name = NULL, sweep_at = now() + interval '30s'  -- After any push in flight.
  WHERE name = p_name RETURNING id INTO v_queue;
  IF NOT FOUND THEN RETURN false; END IF;
  FOR v_group IN SELECT id FROM ackbridge.groups WHERE queue_id = v_queue ORDER BY id LOOP
    PERFORM ackbridge.end_epoch(v_group);
    DELETE FROM ackbridge.cursors WHERE group_id = v_group;
    DELETE FROM ackbridge.groups WHERE id = v_group;
  END LOOP;
  PERFORM ackbridge.announce_reset(v_queue);
  RETURN true;
END $$;
