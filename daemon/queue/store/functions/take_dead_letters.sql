-- Deletes and returns those of a group's dead letters whose ids are in a list with commas.
CREATE OR REPLACE FUNCTION ackbridge.take_dead_letters(p_queue text, p_group text, p_ids text)
RETURNS SETOF ackbridge.dead_letters LANGUAGE sql AS $$
  DELETE FROM ackbridge.dead_letters WHERE ctid = ANY (ARRAY(
    SELECT d.ctid
    FROM string_to_table(p_ids, ',') u(id),
         LATERAL (SELECT ctid, queue_id, group_name FROM ackbridge.dead_letters WHERE id = u.id::uuid LIMIT 1) d
    WHERE d.queue_id = (SELECT id FROM ackbridge.queues WHERE name = p_queue) AND d.group_name = p_group))
  RETURNING *
$$;
