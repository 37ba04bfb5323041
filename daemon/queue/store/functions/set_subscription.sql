-- Changes where a group starts in partitions that it has no cursor on. Returns on how many queues.
CREATE OR REPLACE FUNCTION ackbridge.set_subscription(p_group text, p_time timestamptz) RETURNS bigint
LANGUAGE sql AS $$
  WITH changed AS (
    UPDATE ackbridge.groups SET mode = 'timestamp', start_at = p_time
    WHERE name = p_group AND subscribed_at IS NOT NULL RETURNING id)
  SELECT count(*) FROM changed
$$;
