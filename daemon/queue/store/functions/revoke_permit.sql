-- Waits for a commit in flight, which has the row locked.
CREATE OR REPLACE FUNCTION ackbridge.revoke_permit(p_epoch text, p_name text) RETURNS void
LANGUAGE sql AS $$
  DELETE FROM ackbridge.permits WHERE epoch = p_epoch AND name = p_name
$$;
