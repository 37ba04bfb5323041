-- The group's other holders. A live one's runs are looked for only in `p_unfinished`, so that idle partitions
-- cost nothing; NULL stands for too many to list.
CREATE OR REPLACE FUNCTION ackbridge.list_holders(p_group bigint, p_holder bigint, p_unfinished bigint[])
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
    IF expired OR p_unfinished IS NULL THEN
      holds_inputs := EXISTS (SELECT FROM ackbridge.cursors WHERE group_id = p_group AND holder = v_other.id);
    ELSE
      holds_inputs := EXISTS (
        SELECT FROM unnest(p_unfinished) u(id)
        WHERE (SELECT holder FROM ackbridge.cursors WHERE group_id = p_group AND partition_id = u.id) = v_other.id);
    END IF;
    RETURN NEXT;
  END LOOP;
END $$;
