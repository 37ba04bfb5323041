-- Merges `p_options` into a queue's, or with `p_replace` into the defaults. A null resets an option, and
-- unknown ones are dropped. The caller has checked their types.
CREATE OR REPLACE FUNCTION ackbridge.configure(p_name text, p_namespace text, p_task text, p_replace boolean, p_options jsonb)
RETURNS ackbridge.queues LANGUAGE plpgsql AS $$
DECLARE
  v_old ackbridge.queues;
  v_new ackbridge.queues;
BEGIN
  LOOP
    SELECT * INTO v_old FROM ackbridge.queues WHERE name = p_name FOR UPDATE;
    EXIT WHEN FOUND;
    INSERT INTO ackbridge.queues (name, namespace, task, options) VALUES (p_name, '', '', ackbridge.default_options())
    ON CONFLICT DO NOTHING;
  END LOOP;

  UPDATE ackbridge.queues
  SET namespace = coalesce(p_namespace, CASE WHEN p_replace THEN '' ELSE namespace END),
      task = coalesce(p_task, CASE WHEN p_replace THEN '' ELSE task END),
      options = (SELECT jsonb_object_agg(d.key, coalesce(
                   nullif(coalesce(p_options->d.key, CASE WHEN NOT p_replace THEN v_old.options->d.key END), 'null'),
                   d.value))
                 FROM jsonb_each(ackbridge.default_options()) d)
  WHERE id = v_old.id RETURNING * INTO v_new;

  IF v_new.options <> v_old.options THEN
    UPDATE ackbridge.queues SET sweep_at = now() WHERE id = v_new.id;
    PERFORM ackbridge.announce_reset(v_new.id);
  END IF;
  RETURN v_new;
END $$;
