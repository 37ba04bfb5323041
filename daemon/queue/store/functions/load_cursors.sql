-- What acks are judged by: each cursor, once for every segment of its delivered and unfinished messages.
CREATE OR REPLACE FUNCTION ackbridge.load_cursors(p_keys ackbridge.cursor_key[])
RETURNS TABLE (key_number bigint, queue_id bigint, group_id bigint, stamp bigint, next_offset bigint,
               open_end bigint, is_open boolean, is_routed boolean, live_lease text, failures int,
               failed_offset bigint, retry_limit int, keeps_dead_letters boolean,
               first_offset bigint, end_offset bigint, created_us bigint, ids text)
LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN QUERY
  SELECT k.ordinality, q.id, g.id, c.stamp, c.next_offset, coalesce(c.lease_end, c.delivered_to),
         c.lease_end IS NOT NULL, c.holder IS NOT NULL,
         CASE WHEN c.expires_at > clock_timestamp() THEN c.lease END COLLATE "default",
         c.failures, c.failed_offset, q.retry_limit, q.keeps_dead_letters,
         s.first_offset, s.end_offset, ackbridge.micros(s.created_at), s.ids
  FROM unnest(p_keys) WITH ORDINALITY k
  CROSS JOIN LATERAL (SELECT * FROM ackbridge.partitions p WHERE p.id = k.partition_id LIMIT 1) p
  CROSS JOIN LATERAL (SELECT * FROM ackbridge.queues q WHERE q.id = p.queue_id LIMIT 1) q
  CROSS JOIN LATERAL (SELECT * FROM ackbridge.groups g WHERE g.queue_id = q.id AND g.name = k.group_name LIMIT 1) g
  CROSS JOIN LATERAL (SELECT * FROM ackbridge.cursors c WHERE c.group_id = g.id AND c.partition_id = p.id LIMIT 1) c
  LEFT JOIN LATERAL ackbridge.segments_between(p.id, c.next_offset, coalesce(c.lease_end, c.delivered_to)) s ON true;
END $$;
