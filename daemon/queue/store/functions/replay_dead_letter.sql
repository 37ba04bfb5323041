-- Moves a dead letter to the end of its partition, or of another, under the id `dlq:<its id>`.
CREATE OR REPLACE FUNCTION ackbridge.replay_dead_letter(p_id uuid, p_queue text, p_partition text)
RETURNS TABLE (queue text, partition text, transaction_id text, message_id uuid, message_offset bigint,
               duplicate boolean, group_name text, original_transaction_id text)
LANGUAGE plpgsql AS $$
DECLARE
  v_payload text;
BEGIN
  DELETE FROM ackbridge.dead_letters d USING ackbridge.queues q, ackbridge.partitions p
  WHERE d.id = p_id AND q.id = d.queue_id AND q.name IS NOT NULL AND p.id = d.partition_id
  RETURNING coalesce(p_queue, q.name), coalesce(p_partition, p.name), d.group_name, d.transaction_id, d.payload
  INTO queue, partition, group_name, original_transaction_id, v_payload;
  IF NOT FOUND THEN RETURN; END IF;

  transaction_id := 'dlq:' || p_id;
  -- No daemon has the stamp -1, and this call claims to know no tail.
  SELECT c.kind = 'duplicate', c.at_offset,
         ackbridge.message_id(c.partition_number, c.at_offset, 'epoch'::timestamptz + c.created_us * interval '1us')
  INTO duplicate, message_offset, message_id
  FROM ackbridge.commit(0, -1, ARRAY[(queue, partition, 1, true, 0)::ackbridge.target],
                        ARRAY[(1, 0, 1, transaction_id, NULL, NULL, v_payload)::ackbridge.new_segment],
                        '{}', '{}', '{}', '{}', NULL, 0, 0, '', '', 0, '') c;
  RETURN NEXT;
END $$;
