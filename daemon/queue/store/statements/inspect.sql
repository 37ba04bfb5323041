SELECT current_setting('server_version_num')::int, current_setting('server_encoding'),
       current_setting('default_transaction_isolation'), to_regclass('ackbridge.version') IS NOT NULL,
       current_setting('fsync')::boolean, current_setting('synchronous_commit') <> 'off',
       coalesce(has_schema_privilege(to_regnamespace('ackbridge'), 'CREATE'),
                has_database_privilege(current_database(), 'CREATE')),
       pg_is_in_recovery()
