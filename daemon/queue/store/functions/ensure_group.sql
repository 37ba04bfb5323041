CREATE OR REPLACE FUNCTION ackbridge.ensure_group(p_queue bigint, p_name text) RETURNS ackbridge.groups
LANGUAGE plpgsql AS $$
DECLARE
  v_group ackbridge.groups;
BEGIN
  LOOP
    SELECT * INTO v_group FROM ackbridge.groups WHERE queue_id = p_queue AND name = p_name;
    IF FOUND THEN RETURN v_group; END IF;
    INSERT INTO ackbridge.groups (queue_id, name) VALUES (p_queue, p_name) ON CONFLICT DO NOTHING;
  END LOOP;
END $$;
