-- One stored message, with the columns that the HTTP API shows of it.
CREATE OR REPLACE FUNCTION ackbridge.describe_message(p_partition bigint, p_offset bigint)
RETURNS TABLE (id uuid, "transactionId" text, "partitionId" text, queue text, partition text, "queuePath" text,
               namespace text, task text, status text, "queueStatus" text, "busStatus" json, data json,
               payload json, "traceId" text, "producerSub" text, "isEncrypted" boolean,
               "payloadAvailable" boolean, "queuePriority" jsonb, "createdAt" text, "leaseExpiresAt" text)
LANGUAGE sql STABLE AS $$
  SELECT m.id, coalesce(ackbridge.item_at(s.ids, p_offset - s.first_offset), m.id::text),
         ackbridge.partition_uuid(p.id)::text, q.name, p.name, q.name || '/' || p.name, q.namespace, q.task,
         coalesce(m.dead, CASE WHEN p_offset < t.completed_to THEN 'completed' ELSE m.unfinished END),
         coalesce(m.dead, CASE WHEN p_offset < t.queue_mode_at THEN 'completed' ELSE m.unfinished END),
         (SELECT to_json(b) FROM (SELECT count(*) FILTER (WHERE p_offset < o) AS "consumedBy", count(*) AS "totalGroups"
                                  FROM unnest(t.group_offsets) o) b),
         m.payload, m.payload, ackbridge.item_at(s.trace_ids, p_offset - s.first_offset), s.producer, false, true,
         q.options->'priority', ackbridge.iso_time(s.created_at), ackbridge.iso_time(t.expires_at)
  FROM ackbridge.partitions p
  JOIN ackbridge.queues q ON q.id = p.queue_id AND q.name IS NOT NULL,
  ackbridge.segment_at(p_partition, p_offset) s, ackbridge.message_states(p) t,
  LATERAL (SELECT ackbridge.message_id(p_partition, p_offset, s.created_at) AS id,
                  ackbridge.item_at(s.payloads, p_offset - s.first_offset)::json AS payload,
                  (SELECT 'dead_letter' FROM ackbridge.dead_letters
                   WHERE partition_id = p_partition AND message_offset = p_offset LIMIT 1) AS dead,
                  CASE WHEN t.is_leased THEN 'processing' ELSE 'pending' END AS unfinished OFFSET 0) m
  WHERE p.id = p_partition
$$;
