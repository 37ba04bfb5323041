-- Differs after a restart, a crash, a failover or a restore.
CREATE OR REPLACE FUNCTION ackbridge.incarnation() RETURNS text
LANGUAGE plpgsql AS $$
DECLARE
  v_token uuid;
BEGIN
  LOOP
    SELECT token INTO v_token FROM ackbridge.server_run WHERE single;
    IF FOUND THEN RETURN left(v_token::text, 8) || to_hex(ackbridge.micros(pg_postmaster_start_time())); END IF;
    INSERT INTO ackbridge.server_run DEFAULT VALUES ON CONFLICT DO NOTHING;
  END LOOP;
END $$;
