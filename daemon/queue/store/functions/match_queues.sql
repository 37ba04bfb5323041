-- An empty filter matches every queue.
CREATE OR REPLACE FUNCTION ackbridge.match_queues(p_namespace text, p_task text) RETURNS SETOF text
LANGUAGE sql STABLE AS $$
  SELECT name FROM ackbridge.queues
  WHERE name IS NOT NULL AND p_namespace IN ('', namespace) AND p_task IN ('', task)
$$;
