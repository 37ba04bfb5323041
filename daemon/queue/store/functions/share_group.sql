-- Held by whatever leases or settles, so that own_group() comes after all that is in flight.
CREATE OR REPLACE FUNCTION ackbridge.share_group(p_group bigint) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  IF current_setting('transaction_isolation') <> 'read committed' THEN
    RAISE 'transactions here are %; run ALTER ROLE % SET default_transaction_isolation = ''read committed''',
      current_setting('transaction_isolation'), quote_ident(current_user) USING ERRCODE = 'AB004';
  END IF;
  PERFORM pg_advisory_xact_lock_shared(1633905507, p_group::bit(32)::int);
END $$;
