-- Deletes some of the ids that are past their queue's dedupe window. True if there may be more.
CREATE OR REPLACE FUNCTION ackbridge.sweep_ids() RETURNS boolean
LANGUAGE plpgsql SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off AS $$
DECLARE
  v_table regclass;
  v_deleted bigint;
BEGIN
  PERFORM ackbridge.skip_flush();
  FOREACH v_table IN ARRAY '{ackbridge.id_runs, ackbridge.ids}'::regclass[] LOOP
    EXECUTE format($delete$
      DELETE FROM %1$s WHERE ctid = ANY (ARRAY(
        SELECT i.ctid FROM ackbridge.queues q, LATERAL (
          SELECT ctid FROM %1$s
          WHERE queue_id = q.id
            AND created_at < CASE WHEN q.name IS NULL THEN 'infinity' ELSE now() - q.dedupe_seconds * interval '1s' END
          OFFSET 0) i
        LIMIT 100000))$delete$, v_table);
    GET DIAGNOSTICS v_deleted = ROW_COUNT;
    IF v_deleted = 100000 THEN RETURN true; END IF;
  END LOOP;
  RETURN false;
END $$;
