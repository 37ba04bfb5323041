BEGIN READ ONLY;
SET LOCAL statement_timeout = '20s';
SET LOCAL idle_in_transaction_session_timeout = '10s';
SET LOCAL jit = off;
SET LOCAL timezone = 'UTC'
