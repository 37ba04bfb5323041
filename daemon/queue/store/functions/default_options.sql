CREATE OR REPLACE FUNCTION ackbridge.default_options() RETURNS jsonb
LANGUAGE sql IMMUTABLE AS $$
  SELECT '{"leaseTime": 300, "retryLimit": 3, "deadLetterQueue": true, "dlqAfterMaxRetries": true,
           "dedupWindowSeconds": 3600, "delayedProcessing": 0, "windowBuffer": 0, "minPopWaitTime": 0,
           "retentionEnabled": false, "retentionSeconds": 0, "completedRetentionSeconds": 0,
           "maxWaitTimeSeconds": 0, "encryptionEnabled": false, "retentionSinkHold": "",
           "retentionSinkHoldMaxSeconds": 604800, "priority": 0, "retryDelay": 1000, "ttl": 3600,
           "maxSize": 0}'::jsonb
$$;
