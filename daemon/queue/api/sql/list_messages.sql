-- $1 queue, $2 partition, $3 namespace, $4 task, $5 status, $6 from, $7 to: each may be NULL. $8 limit, $9 offset.
-- No row if the page is over $10 bytes. Each partition offers only as many as could reach the page.
WITH period AS MATERIALIZED (
  SELECT coalesce(ackbridge.parse_time('from', $6::text), now() - interval '1h') AS since,
         date_trunc('minute', coalesce(ackbridge.parse_time('to', $7::text), now())) + interval '1min' AS until
), ranges AS MATERIALIZED (
  SELECT p.id,
         greatest(ackbridge.offset_at(p, since), CASE WHEN $5::text IN ('pending', 'processing') THEN t.completed_to END) AS low,
         least(ackbridge.offset_at(p, until), CASE WHEN $5 = 'completed' THEN t.completed_to END) AS high
  FROM period, ackbridge.queues q JOIN ackbridge.partitions p ON p.queue_id = q.id
  LEFT JOIN LATERAL (SELECT * FROM ackbridge.message_states(p) WHERE $5::text IS NOT NULL) t ON true
  WHERE q.name IS NOT NULL AND ($1::text IS NULL OR q.name = $1) AND ($2::text IS NULL OR p.name = $2)
    AND ($3::text IS NULL OR q.namespace = $3) AND ($4::text IS NULL OR q.task = $4) AND p.written_at >= since
    AND CASE $5 WHEN 'pending' THEN NOT t.is_leased WHEN 'processing' THEN t.is_leased ELSE true END
), page AS MATERIALIZED (
  SELECT r.id, m.* FROM ranges r, LATERAL (
    (SELECT o AS message_offset, s.created_at
     FROM (SELECT first_offset, end_offset, created_at FROM ackbridge.segments
           WHERE partition_id = r.id AND end_offset > r.low
             AND end_offset <= (SELECT l.end_offset FROM ackbridge.segment_at(r.id, r.high - 1) l)
           ORDER BY end_offset DESC OFFSET 0) s,
          generate_series(least(s.end_offset, r.high) - 1, greatest(s.first_offset, r.low), -1) o
     WHERE $5 IS DISTINCT FROM 'dead_letter'
       AND ($5 IS NULL OR (SELECT true FROM ackbridge.dead_letters WHERE partition_id = r.id AND message_offset = o LIMIT 1) IS NULL)
     LIMIT $8::bigint + $9::bigint)
    UNION ALL
    SELECT d.message_offset, s.created_at
    FROM (SELECT DISTINCT message_offset FROM ackbridge.dead_letters
          WHERE $5 = 'dead_letter' AND partition_id = r.id AND message_offset >= r.low AND message_offset < r.high
          ORDER BY message_offset DESC LIMIT $8 + $9) d, ackbridge.segment_at(r.id, d.message_offset) s) m
  WHERE r.low < r.high
  ORDER BY m.created_at DESC, r.id, m.message_offset DESC LIMIT $8 OFFSET $9
), size AS MATERIALIZED (
  -- A segment is small unless it is one message.
  SELECT count(*) AS messages, sum(octet_length(s.payloads) / (s.end_offset - s.first_offset)) AS bytes
  FROM page, ackbridge.segment_at(page.id, page.message_offset) s
)
SELECT json_build_object(
  'messages', (SELECT coalesce(json_agg(m ORDER BY page.created_at DESC, page.id, page.message_offset DESC), '[]')
               FROM page, LATERAL (SELECT * FROM ackbridge.describe_message(page.id, page.message_offset) OFFSET 0) m),
  'mode', ackbridge.consumption_mode($1), 'total', size.messages)
FROM size WHERE size.messages <= 1 OR size.bytes <= $10::bigint
