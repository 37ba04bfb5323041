-- Enqueues as part of the caller's transaction. It only stages a row, so an open transaction holds up no
-- other producer. It runs with its owner's rights: a caller needs nothing but USAGE on the schema.
CREATE OR REPLACE FUNCTION ackbridge.push(queue text, payload json, partition text DEFAULT NULL, id text DEFAULT NULL)
RETURNS void LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF queue IS NULL OR payload IS NULL THEN
    RAISE null_value_not_allowed USING MESSAGE = 'ackbridge.push: the queue and the payload must not be NULL';
  ELSIF length(queue) > 255 OR length(partition) > 255 OR octet_length(id) > 65535 THEN
    RAISE invalid_parameter_value USING MESSAGE =
      'ackbridge.push: a queue or partition has at most 255 characters, and an id 65535 bytes';
  ELSIF concat(queue, partition, id) COLLATE "C" ~ '[\x01-\x1f]' THEN
    RAISE invalid_parameter_value USING MESSAGE = 'ackbridge.push: a queue, partition or id holds a control character';
  -- The conversion also refuses what is not UTF-8, which a database in SQL_ASCII would let in.
  ELSIF octet_length(convert_to(concat(queue, partition, id, payload), 'UTF8')) > 67108864 THEN
    RAISE program_limit_exceeded USING MESSAGE = 'ackbridge.push: a message has at most 64 MiB';
  END IF;
  INSERT INTO ackbridge.outbox (queue, partition, transaction_id, payload)
  VALUES (push.queue, coalesce(nullif(push.partition, ''), 'Default'), push.id, push.payload::text);
END $$;

CREATE OR REPLACE FUNCTION ackbridge.push(queue text, payload jsonb, partition text DEFAULT NULL, id text DEFAULT NULL)
RETURNS void LANGUAGE sql AS $$
  SELECT ackbridge.push($1, $2::json, $3, $4)
$$;

-- Takes literals and untyped parameters too.
CREATE OR REPLACE FUNCTION ackbridge.push(queue text, payload text, partition text DEFAULT NULL, id text DEFAULT NULL)
RETURNS void LANGUAGE sql AS $$
  SELECT ackbridge.push($1, $2::json, $3, $4)
$$;
