-- The first offset from `p_from` on that is not for another group alone; `p_head` if there is none.
CREATE OR REPLACE FUNCTION ackbridge.next_for_group(p_partition bigint, p_from bigint, p_head bigint, p_group bigint)
RETURNS bigint LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN greatest(p_from, coalesce((SELECT first_offset FROM ackbridge.segments
                                    WHERE partition_id = p_partition AND end_offset > p_from
                                      AND (only_group IS NULL OR only_group = p_group)
                                    ORDER BY end_offset LIMIT 1), p_head));
END $$;
