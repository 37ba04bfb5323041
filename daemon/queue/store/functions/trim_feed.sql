-- Deletes what was committed before the previous trim, so a daemon misses nothing unless two trims pass
-- between its reads. False if it is not yet time, so that only one daemon goes on to sweep.
CREATE OR REPLACE FUNCTION ackbridge.trim_feed() RETURNS boolean
LANGUAGE plpgsql AS $$
DECLARE
  v_before pg_snapshot;
BEGIN
  PERFORM ackbridge.incarnation(), ackbridge.skip_flush();
  SELECT trim_snapshot INTO v_before FROM ackbridge.server_run
  WHERE trimmed_at NOT BETWEEN now() - interval '4s' AND now() + interval '4s' FOR UPDATE SKIP LOCKED;
  IF NOT FOUND THEN RETURN false; END IF;
  UPDATE ackbridge.server_run SET trims = trims + 1, trimmed_at = now(), trim_snapshot = pg_current_snapshot();
  -- Rows from the future came with a restored dump.
  DELETE FROM ackbridge.feed
  WHERE pg_visible_in_snapshot(xid, v_before) OR xid >= pg_snapshot_xmax(pg_current_snapshot());
  RETURN true;
END $$;
