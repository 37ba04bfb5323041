CREATE OR REPLACE FUNCTION ackbridge.purge_dead_letters(p_queue text, p_group text, p_ids text) RETURNS bigint
LANGUAGE sql AS $$
  SELECT count(*) FROM ackbridge.take_dead_letters(p_queue, p_group, p_ids)
$$;
