-- These functions find each row by its key, whatever the statistics said when they were planned: a queue's
-- tables go from empty to large between two runs of ANALYZE.
DO $$
DECLARE
  tuned regproc;
BEGIN
  FOREACH tuned IN ARRAY '{ackbridge.catch_up, ackbridge.claim, ackbridge.commit, ackbridge.extend_lease,
                           ackbridge.give_back, ackbridge.load_cursors, ackbridge.locate,
                           ackbridge.list_signers, ackbridge.list_receipts, ackbridge.discard_receipts,
                           ackbridge.survey, ackbridge.read_outbox, ackbridge.sweep_queue}'::regproc[] LOOP
    EXECUTE format('ALTER FUNCTION %s SET plan_cache_mode = force_generic_plan SET enable_seqscan = off '
                   'SET enable_bitmapscan = off SET enable_hashjoin = off SET enable_mergejoin = off '
                   'SET jit = off SET work_mem = ''64MB'' SET lock_timeout = ''8s''', tuned);
  END LOOP;
END $$;
