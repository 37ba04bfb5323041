CREATE OR REPLACE FUNCTION ackbridge.open_holder(
  p_queue text, p_group text, p_mode text, p_name text, p_destination text, p_lease_ms bigint,
  OUT o_group bigint, OUT o_holder bigint, OUT o_epoch text, OUT o_former_epoch text, OUT o_incarnation text)
LANGUAGE plpgsql AS $$
BEGIN
  o_incarnation := ackbridge.incarnation();
  SELECT s.o_group INTO o_group FROM ackbridge.subscribe(p_queue, p_group, NULL, p_mode, NULL) s;
  PERFORM ackbridge.share_group(o_group);
  SELECT epoch, former_epoch INTO o_epoch, o_former_epoch FROM ackbridge.groups
  WHERE id = o_group AND subscribed_at IS NOT NULL;
  IF NOT FOUND THEN
    RAISE 'the group was deleted meanwhile' USING ERRCODE = 'serialization_failure';
  END IF;
  INSERT INTO ackbridge.holders (group_id, name, destination, incarnation, expires_at)
  VALUES (o_group, p_name, p_destination, o_incarnation, clock_timestamp() + p_lease_ms * interval '1ms')
  RETURNING id INTO o_holder;
END $$;
