CREATE OR REPLACE FUNCTION ackbridge.list_heads(p_queue text) RETURNS SETOF ackbridge.position
LANGUAGE sql STABLE AS $$
  SELECT p.id, p.next_offset FROM ackbridge.partitions p JOIN ackbridge.queues q ON q.id = p.queue_id
  WHERE q.name = p_queue AND p.next_offset > p.first_offset ORDER BY p.written_at DESC, p.id DESC
$$;
