-- What others have committed since the snapshot `p_seen`, after a first row that says where the feed stands.
-- Snapshots are kept only in a daemon's memory, and only within one incarnation.
CREATE OR REPLACE FUNCTION ackbridge.catch_up(p_origin bigint, p_incarnation text, p_seen text)
RETURNS TABLE (queue_id bigint, group_id bigint, partition_id bigint, first_offset bigint, end_offset bigint,
               wait_ms bigint, incarnation text, seen text, trims bigint, has_outbox boolean)
LANGUAGE plpgsql AS $$
DECLARE
  v_incarnation text := ackbridge.incarnation();
  v_seen pg_snapshot := CASE WHEN v_incarnation = p_incarnation THEN p_seen END;
BEGIN
  RETURN QUERY
  SELECT (NULL::ackbridge.change).*, v_incarnation, pg_current_snapshot()::text, r.trims,
         (SELECT min(id) FROM ackbridge.outbox) IS NOT NULL
  FROM ackbridge.server_run r WHERE r.single
  UNION ALL
  SELECT c.*, NULL, NULL, NULL, NULL
  FROM (SELECT f.* FROM pg_snapshot_xip(v_seen) x(xid),
                        LATERAL (SELECT * FROM ackbridge.feed WHERE xid = x.xid OFFSET 0) f
        UNION ALL
        SELECT * FROM ackbridge.feed
        WHERE xid >= pg_snapshot_xmax(v_seen) AND xid < pg_snapshot_xmax(pg_current_snapshot())) f,
       unnest(f.changes) c
  WHERE f.origin <> p_origin;
END $$;
