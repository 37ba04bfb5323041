CREATE OR REPLACE FUNCTION ackbridge.purge_epoch(p_epoch text) RETURNS void
LANGUAGE sql AS $$
  DELETE FROM ackbridge.permits WHERE epoch = p_epoch;
  DELETE FROM ackbridge.receipts WHERE epoch = p_epoch;
$$;
