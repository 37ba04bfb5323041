-- How far a group is behind in each partition that it reads.
CREATE OR REPLACE FUNCTION ackbridge.group_lags(g ackbridge.groups)
RETURNS TABLE (partition text, messages bigint, seconds bigint, consumed bigint, leased bigint, worker text)
LANGUAGE sql STABLE AS $$
  SELECT p.name, p.next_offset - s.next_offset,
         CASE WHEN s.next_offset >= p.next_offset THEN 0
              ELSE (SELECT greatest(floor(extract(epoch FROM now() - created_at)), 0)::bigint
                    FROM ackbridge.segment_at(p.id, s.next_offset)) END,
         s.consumed, s.leased, coalesce(s.lease, (SELECT name FROM ackbridge.holders WHERE id = s.holder))
  FROM ackbridge.partitions p, LATERAL (SELECT * FROM ackbridge.standings(p) WHERE group_id = g.id OFFSET 0) s
  WHERE p.queue_id = g.queue_id
$$;
