CREATE OR REPLACE FUNCTION ackbridge.set_paused(p_queue text, p_group text, p_paused boolean) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  v_group ackbridge.groups := ackbridge.ensure_group(ackbridge.ensure_queue(p_queue), p_group);
BEGIN
  UPDATE ackbridge.groups SET paused = p_paused WHERE id = v_group.id;
END $$;
