-- Opens the one transaction of an installation or upgrade. {found} is the number of migrations that the
-- daemon saw; if another daemon has been quicker, it looks again.
SET LOCAL check_function_bodies = off;
SET LOCAL client_min_messages = warning;
SET LOCAL lock_timeout = '5s';
SELECT pg_advisory_xact_lock(1633905506, 0);
-- Live daemons queue up behind a statement that waits for a table, so give way soon.
SET LOCAL lock_timeout = '1s';
DO $$
BEGIN
  -- IF NOT EXISTS would need the right to create a schema even where an administrator has made it.
  IF NOT EXISTS (SELECT FROM pg_namespace WHERE nspname = 'ackbridge') THEN
    CREATE SCHEMA ackbridge;
  END IF;
  CREATE TABLE IF NOT EXISTS ackbridge.version AS SELECT 0 AS migrations, 0::bigint AS functions;
  UPDATE ackbridge.version SET migrations = {migrations}, functions = {functions} WHERE migrations = {found};
  IF NOT FOUND THEN
    RAISE 'another daemon has changed the schema' USING ERRCODE = 'AB003';
  END IF;
END $$;
