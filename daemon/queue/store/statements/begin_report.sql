BEGIN READ ONLY;
SET LOCAL statement_timeout = '20s';
SET LOCAL idle_in_transaction_session_timeout = '10s';
SET LOCAL jit = off;
-- A queue's tables go from empty to large between two runs of ANALYZE.
SET LOCAL enable_seqscan = off;
SET LOCAL enable_bitmapscan = off;
SET LOCAL timezone = 'UTC'
