-- Every stored message, for people. A filter on `queue` and `partition` uses the indexes.
CREATE OR REPLACE VIEW ackbridge.messages AS
SELECT q.name AS queue, p.name AS partition, m.message_offset AS "offset",
       ackbridge.message_id(p.id, m.message_offset, s.created_at) AS id,
       coalesce(nullif(m.id, ''), ackbridge.message_id(p.id, m.message_offset, s.created_at)::text) AS transaction_id,
       s.created_at, m.payload::json AS payload, nullif(m.trace_id, '')::uuid AS trace_id, s.producer
FROM ackbridge.queues q
JOIN ackbridge.partitions p ON p.queue_id = q.id
JOIN ackbridge.segments s ON s.partition_id = p.id,
ROWS FROM (generate_series(s.first_offset, s.end_offset - 1), string_to_table(s.ids, chr(30)),
           string_to_table(s.trace_ids, chr(30)), string_to_table(s.payloads, chr(30)))
  m(message_offset, id, trace_id, payload)
WHERE q.name IS NOT NULL AND s.only_group IS NULL;
