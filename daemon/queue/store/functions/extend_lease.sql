CREATE OR REPLACE FUNCTION ackbridge.extend_lease(p_lease text, p_seconds bigint, OUT o_renewed bigint, OUT o_expires_us bigint)
LANGUAGE plpgsql AS $$
DECLARE
  v_cursor record;
  v_expires_at timestamptz;
BEGIN
  o_renewed := 0;
  FOR v_cursor IN SELECT DISTINCT l.group_id, unnest(l.partition_ids) AS partition_id
                  FROM ackbridge.leases l WHERE l.id = p_lease ORDER BY 1, 2 LOOP
    UPDATE ackbridge.cursors SET expires_at = greatest(expires_at, clock_timestamp() + p_seconds * interval '1s')
    WHERE group_id = v_cursor.group_id AND partition_id = v_cursor.partition_id
      AND lease = p_lease AND expires_at > clock_timestamp()
    RETURNING expires_at INTO v_expires_at;
    CONTINUE WHEN NOT FOUND;
    o_renewed := o_renewed + 1;
    o_expires_us := least(o_expires_us, ackbridge.micros(v_expires_at));
  END LOOP;
END $$;
