CREATE OR REPLACE FUNCTION ackbridge.ensure_queue(p_name text) RETURNS bigint
LANGUAGE plpgsql AS $$
DECLARE
  v_id bigint;
BEGIN
  LOOP
    SELECT id INTO v_id FROM ackbridge.queues WHERE name = p_name;
    IF FOUND THEN RETURN v_id; END IF;
    INSERT INTO ackbridge.queues (name, namespace, task, options)
    VALUES (p_name, split_part(p_name, '.', 1), split_part(p_name, '.', 2),
            ackbridge.default_options() || '{"leaseTime": 60}')
    ON CONFLICT DO NOTHING;
  END LOOP;
END $$;
