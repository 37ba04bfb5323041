-- What decides the status of a partition's messages. They are completed below `completed_to`: where every
-- named group has got to, or queue mode if there are none.
CREATE OR REPLACE FUNCTION ackbridge.message_states(p ackbridge.partitions)
RETURNS TABLE (completed_to bigint, queue_mode_at bigint, group_offsets bigint[], is_leased boolean,
               expires_at timestamptz)
LANGUAGE sql STABLE AS $$
  SELECT coalesce(min(next_offset) FILTER (WHERE group_name <> '__QUEUE_MODE__'), min(next_offset), p.first_offset),
         min(next_offset) FILTER (WHERE group_name = '__QUEUE_MODE__'),
         coalesce(array_agg(next_offset) FILTER (WHERE group_name <> '__QUEUE_MODE__'), '{}'),
         coalesce(bool_or(leased > 0), false), max(expires_at)
  FROM ackbridge.standings(p)
$$;
