CREATE OR REPLACE FUNCTION ackbridge.queue_counts(p_queue bigint)
RETURNS TABLE (partitions bigint, total numeric, pending numeric, processing numeric, completed numeric, dead bigint)
LANGUAGE sql STABLE AS $$
  SELECT count(*), coalesce(sum(total), 0), coalesce(sum(pending), 0), coalesce(sum(processing), 0),
         coalesce(sum(completed), 0), (SELECT count(*) FROM ackbridge.dead_letters WHERE queue_id = p_queue)
  FROM ackbridge.partition_counts(p_queue)
$$;
