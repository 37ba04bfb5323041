-- 0 if `p_time` is NULL or has passed.
CREATE OR REPLACE FUNCTION ackbridge.millis_until(p_time timestamptz, p_now timestamptz) RETURNS bigint
LANGUAGE sql STABLE AS $$
  SELECT CASE WHEN p_time > p_now THEN ceil(date_part('epoch', p_time - p_now) * 1000)::bigint ELSE 0 END
$$;
