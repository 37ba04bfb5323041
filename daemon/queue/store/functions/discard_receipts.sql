CREATE OR REPLACE FUNCTION ackbridge.discard_receipts(p_epoch text, p_name text, p_through bigint) RETURNS void
LANGUAGE sql AS $$
  DELETE FROM ackbridge.receipts WHERE epoch = p_epoch AND name = p_name AND number <= p_through
$$;
