CREATE OR REPLACE FUNCTION ackbridge.list_dead_letters(p_queue text, p_group text, p_after text, p_count_max bigint)
RETURNS TABLE (id uuid, error text, failures int, transaction_id text, partition text, failed_us bigint, payload text)
LANGUAGE sql STABLE SET enable_sort = off AS $$
  SELECT d.id, d.error, d.failures, d.transaction_id, (SELECT name FROM ackbridge.partitions p WHERE p.id = d.partition_id),
         ackbridge.micros(d.failed_at), d.payload
  FROM ackbridge.dead_letters d
  WHERE d.queue_id = (SELECT q.id FROM ackbridge.queues q WHERE q.name = p_queue) AND d.group_name = p_group
    AND d.id > coalesce(p_after, '00000000-0000-0000-0000-000000000000')::uuid
  ORDER BY d.id LIMIT p_count_max
$$;
