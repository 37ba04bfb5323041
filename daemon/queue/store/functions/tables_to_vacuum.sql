-- The small tables whose rows live for seconds. Autovacuum comes once a minute at best, and until then
-- their readers would step over every dead row.
CREATE OR REPLACE FUNCTION ackbridge.tables_to_vacuum() RETURNS SETOF text
LANGUAGE sql STABLE AS $$
  SELECT t::text
  FROM unnest('{ackbridge.feed, ackbridge.outbox, ackbridge.leases, ackbridge.receipts}'::regclass[]) t
  WHERE pg_stat_get_dead_tuples(t) > 1000 + pg_stat_get_live_tuples(t) / 5
$$;
