-- Puts cursors at offsets, without a lease or failures. The caller owns the group.
CREATE OR REPLACE FUNCTION ackbridge.place_cursors(p_group bigint, p_positions ackbridge.position[]) RETURNS void
LANGUAGE sql AS $$
  INSERT INTO ackbridge.cursors (group_id, partition_id, next_offset)
  SELECT p_group, u.partition_id, u.message_offset FROM unnest(p_positions) u ORDER BY u.partition_id
  ON CONFLICT (group_id, partition_id) DO UPDATE
  SET stamp = 0, next_offset = excluded.next_offset, delivered_to = 0, failures = 0, deliveries = 0,
      not_before = NULL, lease_end = NULL, holder = NULL, expires_at = NULL, lease = NULL
$$;
