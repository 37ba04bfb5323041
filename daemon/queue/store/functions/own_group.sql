-- Waits for the group's claims and settlements in flight, and holds up new ones.
CREATE OR REPLACE FUNCTION ackbridge.own_group(p_group bigint) RETURNS void
LANGUAGE sql AS $$
  SELECT pg_advisory_xact_lock(1633905507, p_group::bit(32)::int)
$$;
