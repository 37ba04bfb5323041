-- Moves dead letters to the ends of their partitions, for their group alone. They keep their ids, which are
-- therefore not checked for duplicates.
CREATE OR REPLACE FUNCTION ackbridge.replay_to_group(p_queue text, p_group text, p_ids text) RETURNS bigint
LANGUAGE plpgsql SET jit = off AS $$
DECLARE
  v_targets ackbridge.target[];
  v_segments ackbridge.new_segment[];
BEGIN
  WITH letters AS (
    SELECT *, dense_rank() OVER (ORDER BY partition_id) AS target,
           row_number() OVER (PARTITION BY partition_id ORDER BY id) - 1 AS start
    FROM ackbridge.take_dead_letters(p_queue, p_group, p_ids))
  SELECT ARRAY(SELECT (p_queue, (SELECT name FROM ackbridge.partitions WHERE id = partition_id), count(*), false,
                       0)::ackbridge.target
               FROM letters GROUP BY partition_id ORDER BY partition_id),
         ARRAY(SELECT (target, start, 1, transaction_id, NULL, NULL, payload)::ackbridge.new_segment FROM letters)
  INTO v_targets, v_segments;
  IF cardinality(v_segments) = 0 THEN RETURN 0; END IF;

  PERFORM ackbridge.commit(0, 0, v_targets, v_segments, '{}', '{}', '{}', '{}',
                           (ackbridge.ensure_group(ackbridge.ensure_queue(p_queue), p_group)).id, 0, 0, '', '', 0, '');
  RETURN cardinality(v_segments);
END $$;
