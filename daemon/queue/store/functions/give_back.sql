-- Undoes the runs of a claim that reached nobody, where nothing has touched their cursors since.
CREATE OR REPLACE FUNCTION ackbridge.give_back(p_queue bigint, p_group bigint, p_stamp bigint, p_runs ackbridge.unused_run[])
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  v_run ackbridge.unused_run;
BEGIN
  FOR v_run IN SELECT * FROM unnest(p_runs) ORDER BY partition_id LOOP
    UPDATE ackbridge.cursors
    SET stamp = 0, consumed = consumed - (next_offset - v_run.first_offset), next_offset = v_run.first_offset,
        deliveries = v_run.deliveries, delivered_to = v_run.delivered_to,
        lease_end = NULL, lease = NULL, expires_at = NULL
    WHERE group_id = p_group AND partition_id = v_run.partition_id AND stamp = p_stamp;
  END LOOP;
  INSERT INTO ackbridge.feed (origin, changes)
  SELECT 0, array_agg((p_queue, p_group, r.partition_id, r.first_offset, r.end_offset, 0)::ackbridge.change)
  FROM unnest(p_runs) r;
END $$;
