-- A queue's segments and payload bytes. Counting would read the whole queue, so past 16 segments a
-- partition's figures are scaled up from its newest 16.
CREATE OR REPLACE FUNCTION ackbridge.queue_storage(p_queue bigint)
RETURNS TABLE (segments bigint, bytes bigint) LANGUAGE sql STABLE AS $$
  SELECT coalesce(sum(s.count * (p.next_offset - p.first_offset) / s.messages), 0)::bigint,
         coalesce(sum(s.bytes * (p.next_offset - p.first_offset) / s.messages), 0)::bigint
  FROM ackbridge.partitions p, LATERAL (
    SELECT count(*) AS count, sum(messages) AS messages, sum(bytes - messages + 1) AS bytes
    FROM (SELECT end_offset - first_offset AS messages, octet_length(payloads) AS bytes
          FROM ackbridge.segments WHERE partition_id = p.id ORDER BY end_offset DESC LIMIT 16) newest) s
  WHERE p.queue_id = p_queue
$$;
