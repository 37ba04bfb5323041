-- The offset below which every group has finished a partition. Where no group reads, nothing is finished.
CREATE OR REPLACE FUNCTION ackbridge.consumed_to(p_partition ackbridge.partitions) RETURNS bigint
LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN (SELECT greatest(min(coalesce(c.next_offset, 0)), p_partition.first_offset)
          FROM ackbridge.groups g
          LEFT JOIN LATERAL (SELECT next_offset FROM ackbridge.cursors
                             WHERE group_id = g.id AND partition_id = p_partition.id LIMIT 1) c ON true
          WHERE g.queue_id = p_partition.queue_id AND (g.subscribed_at IS NOT NULL OR c.next_offset IS NOT NULL));
END $$;
