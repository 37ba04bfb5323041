-- $1 queue, $2 group, $3 partition or NULL, $4 time, or NULL for the end. Returns how many cursors moved.
SELECT ackbridge.seek($1::text, $2::text, $3::text,
                      CASE WHEN $4::text IS NULL THEN 'infinity' ELSE ackbridge.parse_time('timestamp', $4) END)
