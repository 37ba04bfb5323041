-- Which of these ids belong to messages that a cursor has passed.
CREATE OR REPLACE FUNCTION ackbridge.locate(p_keys ackbridge.message_key[]) RETURNS SETOF bigint
LANGUAGE sql STABLE AS $$
  SELECT k.ordinality FROM unnest(p_keys) WITH ORDINALITY k
  WHERE ackbridge.offset_of(k.partition_id, k.transaction_id, k.below,
                            greatest(100, 100000 / cardinality(p_keys))) IS NOT NULL
$$;
