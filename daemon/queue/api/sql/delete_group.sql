-- $1 group, $2 queue, or NULL for all, $3 whether its subscription goes too.
SELECT json_strip_nulls(to_json(r)) FROM (
  SELECT true AS success, $1::text AS "consumerGroup", $2::text AS "queueName",
         ackbridge.delete_group($1, $2, $3::boolean) AS "deletedPartitions", $3 AS "metadataDeleted") r
