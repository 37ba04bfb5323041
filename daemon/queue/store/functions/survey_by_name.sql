-- As survey(), for a caller that does not follow the group. One that has yet to start counts from where it will.
CREATE OR REPLACE FUNCTION ackbridge.survey_by_name(p_queue text, p_group text, p_starts_at_newest boolean)
RETURNS TABLE (lag bigint, pending bigint, dead_letters bigint, oldest_ms bigint, paused boolean)
LANGUAGE sql STABLE AS $$
  SELECT s.*
  FROM (SELECT) always
  LEFT JOIN ackbridge.queues q ON q.name = p_queue
  LEFT JOIN ackbridge.groups g ON g.queue_id = q.id AND g.name = p_group,
  ackbridge.survey(q.id, g.id, ARRAY(SELECT partition_id FROM ackbridge.find_backlog(q.id, g.id)
                                     WHERE g.subscribed_at IS NOT NULL OR NOT p_starts_at_newest)) s
$$;
