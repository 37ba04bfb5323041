-- Lets this transaction commit without waiting for the disk. For writes that a crash may forget.
CREATE OR REPLACE FUNCTION ackbridge.skip_flush() RETURNS text
LANGUAGE sql AS $$
  SELECT set_config('synchronous_commit', 'off', true)
$$;
