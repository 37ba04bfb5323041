CREATE OR REPLACE FUNCTION ackbridge.open_permit(p_epoch text, p_name text, p_incarnation text) RETURNS void
LANGUAGE sql AS $$
  SELECT pg_advisory_xact_lock(1633905508, hashtext(p_epoch));
  DELETE FROM ackbridge.permits WHERE epoch = p_epoch AND incarnation <> p_incarnation;
  INSERT INTO ackbridge.permits VALUES (p_epoch, p_name, p_incarnation);
$$;
