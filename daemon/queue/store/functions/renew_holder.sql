CREATE OR REPLACE FUNCTION ackbridge.renew_holder(p_group bigint, p_holder bigint, p_lease_ms bigint) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  PERFORM ackbridge.check_holder(p_group, p_holder), ackbridge.skip_flush();
  UPDATE ackbridge.holders SET expires_at = clock_timestamp() + p_lease_ms * interval '1ms' WHERE id = p_holder;
END $$;
