-- The group's other holders.
CREATE OR REPLACE FUNCTION ackbridge.list_holders(p_group bigint, p_holder bigint)
RETURNS TABLE (holder_name text, expired boolean, holds_inputs boolean, holder_destination text)
LANGUAGE plpgsql AS $$
DECLARE
  v_incarnation text := ackbridge.incarnation();
  v_other ackbridge.holders;
BEGIN
  FOR v_other IN SELECT * FROM ackbridge.holders WHERE group_id = p_group AND id <> p_holder ORDER BY id LOOP
    holder_name := v_other.name;
    holder_destination := v_other.destination;
    expired := NOT v_other.permitted OR v_other.expires_at < clock_timestamp() OR v_other.incarnation <> v_incarnation;
    holds_inputs := expired AND EXISTS (SELECT FROM ackbridge.cursors WHERE group_id = p_group AND holder = v_other.id);
    RETURN NEXT;
  END LOOP;
END $$;
