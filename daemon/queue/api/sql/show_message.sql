-- $1 partition id, $2 transaction id.
WITH found AS MATERIALIZED (
  SELECT p, ackbridge.offset_of(p.id, $2::text, p.next_offset, NULL) AS message_offset
  FROM ackbridge.partitions p WHERE p.id = ackbridge.partition_number($1::text)
)
SELECT to_json(r) FROM (
  SELECT m.*, d.error AS "errorMessage",
         coalesce(d.failures, (SELECT max(failures) FROM ackbridge.standings(p)
                               WHERE failed_offset = found.message_offset), 0) AS "retryCount",
         (SELECT options FROM ackbridge.queues WHERE id = (p).queue_id) AS "queueConfig",
         ackbridge.consumption_mode(m.queue) AS mode,
         (SELECT coalesce(json_agg(g ORDER BY g.name), '[]') FROM (
            SELECT group_name AS name, found.message_offset < next_offset AS consumed,
                   ackbridge.iso_time(expires_at) AS "leaseExpiresAt"
            FROM ackbridge.standings(p)) g) AS "consumerGroups"
  FROM found CROSS JOIN ackbridge.describe_message((p).id, found.message_offset) m
  LEFT JOIN LATERAL (SELECT * FROM ackbridge.dead_letters
                     WHERE partition_id = (p).id AND message_offset = found.message_offset
                     ORDER BY failed_at DESC LIMIT 1) d ON true) r
