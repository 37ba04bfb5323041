CREATE OR REPLACE FUNCTION ackbridge.all_acknowledged(p_group bigint, p_positions ackbridge.position[]) RETURNS boolean
LANGUAGE sql STABLE AS $$
  SELECT NOT EXISTS (
    SELECT FROM unnest(p_positions) u
    CROSS JOIN LATERAL (SELECT * FROM ackbridge.partitions WHERE id = u.partition_id LIMIT 1) p
    LEFT JOIN LATERAL (SELECT * FROM ackbridge.cursors WHERE group_id = p_group AND partition_id = p.id LIMIT 1) c ON true
    WHERE u.message_offset >= greatest(c.next_offset, p.first_offset))
$$;
