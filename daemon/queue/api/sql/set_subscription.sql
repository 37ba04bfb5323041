-- $1 group, $2 time.
SELECT to_json(r) FROM (
  SELECT true AS success, $1::text AS "consumerGroup", $2::text AS "newTimestamp",
         ackbridge.set_subscription($1, ackbridge.parse_time('subscriptionTimestamp', $2)) AS "rowsUpdated") r
