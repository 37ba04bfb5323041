-- Deletes some of the ids that are past their queue's dedupe window. True if there may be more.
CREATE OR REPLACE FUNCTION ackbridge.sweep_ids() RETURNS boolean
LANGUAGE plpgsql SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off AS $$
BEGIN
  PERFORM ackbridge.skip_flush();
  DELETE FROM ackbridge.ids WHERE ctid = ANY (ARRAY(
    SELECT i.ctid FROM ackbridge.queues q, LATERAL (
      SELECT ctid FROM ackbridge.ids
      WHERE queue_id = q.id
        AND created_at < CASE WHEN q.name IS NULL THEN 'infinity' ELSE now() - q.dedupe_seconds * interval '1s' END
      OFFSET 0) i
    LIMIT 100000));
  RETURN FOUND;
END $$;
