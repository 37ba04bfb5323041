-- Fails unless the holder's permit stands, and keeps it standing until this transaction ends.
CREATE OR REPLACE FUNCTION ackbridge.check_holder(p_group bigint, p_holder bigint) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  v_incarnation text;
BEGIN
  PERFORM ackbridge.share_group(p_group);
  SELECT incarnation INTO v_incarnation FROM ackbridge.holders WHERE id = p_holder AND permitted;
  IF NOT FOUND THEN
    RAISE 'this consumer was taken over, or its group was moved or deleted' USING ERRCODE = 'AB001';
  ELSIF v_incarnation <> ackbridge.incarnation() THEN
    RAISE 'the server has restarted or failed over' USING ERRCODE = 'AB001';
  END IF;
END $$;
