-- The queue's tables. Rows that change often have no index on what changes, and room on their page,
-- so that an update needs neither a new index entry nor a vacuum. The busy tables have no foreign
-- keys: what a deleted queue leaves behind is swept.

CREATE TABLE ackbridge.queues (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  name text COLLATE "C" UNIQUE,  -- NULL once deleted.
  namespace text NOT NULL,
  task text NOT NULL,
  created_at timestamptz NOT NULL DEFAULT now(),
  sweep_at timestamptz NOT NULL DEFAULT now(),
  sweep_from bigint NOT NULL DEFAULT 0,  -- The partition at which a sweep was interrupted.
  options jsonb NOT NULL,  -- Every option, by its name in the HTTP API.
  lease_seconds int GENERATED ALWAYS AS ((options->>'leaseTime')::int) STORED,
  retry_limit int GENERATED ALWAYS AS ((options->>'retryLimit')::int) STORED,
  keeps_dead_letters boolean GENERATED ALWAYS AS
    ((options->>'deadLetterQueue')::boolean OR (options->>'dlqAfterMaxRetries')::boolean) STORED,
  dedupe_seconds int GENERATED ALWAYS AS ((options->>'dedupWindowSeconds')::int) STORED,
  delay_seconds int GENERATED ALWAYS AS ((options->>'delayedProcessing')::int) STORED,
  gather_seconds int GENERATED ALWAYS AS ((options->>'windowBuffer')::int) STORED
);

CREATE TABLE ackbridge.partitions (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  queue_id bigint NOT NULL,
  first_offset bigint NOT NULL DEFAULT 0,  -- What lies below has been deleted.
  next_offset bigint NOT NULL DEFAULT 0,
  private_to bigint NOT NULL DEFAULT 0,  -- No later segment has an `only_group`.
  created_at timestamptz NOT NULL DEFAULT now(),
  written_at timestamptz NOT NULL DEFAULT now(),
  -- The tail is the offsets whose chosen ids are not indexed. The daemon that knows `tail_stamp` has
  -- them in memory. A stamp of 0 means no tail.
  tail_stamp bigint NOT NULL DEFAULT 0,
  tail_from bigint NOT NULL DEFAULT 0,
  tail_to bigint NOT NULL DEFAULT 0,
  indexed_at timestamptz NOT NULL DEFAULT '-infinity',  -- No indexed id is younger.
  name text COLLATE "C" NOT NULL,
  UNIQUE (queue_id, name)
) WITH (fillfactor = 70);

-- A message id holds its partition's number. A random start keeps those of two databases apart.
SELECT setval(pg_get_serial_sequence('ackbridge.partitions', 'id'),
              ('x' || left(gen_random_uuid()::text, 8))::bit(32)::bigint * 512 + 1);

-- Consecutive messages of one partition. The lists are joined by chr(30), which neither JSON nor an id
-- can hold. A segment fits a page unless it is one large message, so reading part of one costs little.
CREATE TABLE ackbridge.segments (
  partition_id bigint NOT NULL,
  end_offset bigint NOT NULL,  -- One past its last message.
  first_offset bigint NOT NULL,
  created_at timestamptz NOT NULL,
  only_group bigint,  -- Set on a route's replayed dead letters, which other groups pass over.
  ids text,  -- NULL, or empty in the list, where the producer chose none.
  trace_ids text,
  producer text,
  payloads text NOT NULL,
  PRIMARY KEY (partition_id, end_offset)
) WITH (toast_tuple_target = 8160, autovacuum_vacuum_scale_factor = 0.05);
-- Compression would cost more time than all the rest of a commit.
ALTER TABLE ackbridge.segments ALTER ids SET STORAGE EXTERNAL, ALTER payloads SET STORAGE EXTERNAL;

-- Chosen ids within their dedupe window that no daemon has in memory. Ids that rise, as counters and UUIDv7
-- do, share rows: a partition's runs are sorted and do not overlap.
CREATE TABLE ackbridge.id_runs (
  queue_id bigint NOT NULL,
  partition_id bigint NOT NULL,
  created_at timestamptz NOT NULL,  -- The latest of `times`.
  last_key text COLLATE "C" NOT NULL,
  keys text[] COLLATE "C" NOT NULL,
  offsets bigint[] NOT NULL,
  times timestamptz[] NOT NULL
) WITH (toast_tuple_target = 8160, autovacuum_vacuum_scale_factor = 0.05);
CREATE INDEX ON ackbridge.id_runs (partition_id, last_key);
CREATE INDEX ON ackbridge.id_runs (queue_id, created_at);

-- The others have a row each.
CREATE TABLE ackbridge.ids (
  queue_id bigint NOT NULL,
  partition_id bigint NOT NULL,
  message_offset bigint NOT NULL,
  created_at timestamptz NOT NULL,
  key text COLLATE "C" NOT NULL
) WITH (autovacuum_vacuum_scale_factor = 0.05);
CREATE INDEX ON ackbridge.ids (partition_id, key);
CREATE INDEX ON ackbridge.ids (queue_id, created_at);

-- By `noted_at`, every group had finished what lies below the offset. Retention counts from there.
CREATE TABLE ackbridge.consumed (
  partition_id bigint NOT NULL,
  end_offset bigint NOT NULL,
  noted_at timestamptz NOT NULL,
  PRIMARY KEY (partition_id, end_offset)
);

-- What applications have pushed in SQL, until a daemon moves it to its partition.
CREATE TABLE ackbridge.outbox (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  queue text NOT NULL,
  partition text NOT NULL,
  transaction_id text,
  payload text NOT NULL
);

CREATE TABLE ackbridge.groups (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  queue_id bigint NOT NULL,
  name text COLLATE "C" NOT NULL,
  epoch text NOT NULL DEFAULT replace(gen_random_uuid()::text, '-', ''),
  former_epoch text NOT NULL DEFAULT '',
  paused boolean NOT NULL DEFAULT false,  -- Its routes are.
  subscribed_at timestamptz,  -- NULL while it has only popped single partitions.
  mode text,                  -- all, new or timestamp.
  start_at timestamptz,       -- Where partitions without a cursor start. NULL: at their beginning.
  UNIQUE (queue_id, name)
);

CREATE TABLE ackbridge.cursors (
  group_id bigint NOT NULL,
  partition_id bigint NOT NULL,
  stamp bigint NOT NULL DEFAULT 0,  -- Changes with every write but a lease extension.
  next_offset bigint NOT NULL,      -- The first that is not finished.
  delivered_to bigint NOT NULL DEFAULT 0,
  consumed bigint NOT NULL DEFAULT 0,
  failed_offset bigint NOT NULL DEFAULT 0,  -- The message that `failures` counts for.
  failures int NOT NULL DEFAULT 0,
  deliveries int NOT NULL DEFAULT 0,  -- Of the messages below `delivered_to`.
  not_before timestamptz,
  -- The open batch ends at `lease_end`. It belongs to a route's `holder` until that one is adopted, or to
  -- a pop's `lease` until `expires_at`.
  lease_end bigint,
  holder bigint,
  expires_at timestamptz,
  lease text COLLATE "C",
  PRIMARY KEY (group_id, partition_id)
) WITH (fillfactor = 50);

-- Finds the cursors of a pop's lease, since `cursors.lease` has no index.
CREATE TABLE ackbridge.leases (
  id text COLLATE "C" NOT NULL,
  group_id bigint NOT NULL,
  partition_ids bigint[] NOT NULL
);
CREATE INDEX ON ackbridge.leases (id);

CREATE SEQUENCE ackbridge.dead_letter_numbers;
CREATE TABLE ackbridge.dead_letters (
  id uuid PRIMARY KEY,  -- Sorts by time.
  queue_id bigint NOT NULL,
  group_name text COLLATE "C" NOT NULL,
  partition_id bigint NOT NULL,
  message_offset bigint NOT NULL,
  failed_at timestamptz NOT NULL,
  failures int NOT NULL,
  transaction_id text COLLATE "C" NOT NULL,
  error text NOT NULL,
  payload text NOT NULL
);
CREATE INDEX ON ackbridge.dead_letters (queue_id, group_name, id);
CREATE INDEX ON ackbridge.dead_letters (partition_id, message_offset);
-- An id may be longer than an index entry.
CREATE INDEX ON ackbridge.dead_letters (partition_id, hashtext(transaction_id));

-- The consumer names of routes that read a group.
CREATE TABLE ackbridge.holders (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  group_id bigint NOT NULL,
  name text COLLATE "C" NOT NULL,
  destination text NOT NULL,
  incarnation text NOT NULL,
  permitted boolean NOT NULL DEFAULT true,
  expires_at timestamptz NOT NULL,
  UNIQUE (group_id, name)
) WITH (fillfactor = 50);

CREATE TABLE ackbridge.progress (
  group_id bigint NOT NULL,
  name text COLLATE "C" NOT NULL,
  receipt bigint NOT NULL,
  PRIMARY KEY (group_id, name)
) WITH (fillfactor = 50);

-- The permits and receipts of routes that write here from another broker.
CREATE TABLE ackbridge.permits (
  epoch text COLLATE "C" NOT NULL,
  name text COLLATE "C" NOT NULL,
  incarnation text NOT NULL,
  PRIMARY KEY (epoch, name)
);

CREATE TABLE ackbridge.receipts (
  epoch text COLLATE "C" NOT NULL,
  name text COLLATE "C" NOT NULL,
  number bigint NOT NULL,
  bytes bytea NOT NULL,
  PRIMARY KEY (epoch, name, number)
) WITH (toast_tuple_target = 8160);
ALTER TABLE ackbridge.receipts ALTER bytes SET STORAGE EXTERNAL;

-- Without a group: these offsets were appended. With one: its cursor is free, and stands at
-- `first_offset`. Without a partition: forget what you know of the queue.
CREATE TYPE ackbridge.change AS (
  queue_id bigint, group_id bigint, partition_id bigint, first_offset bigint, end_offset bigint, wait_ms bigint);

-- The last few seconds of changes, from which daemons learn of each other's work.
CREATE UNLOGGED TABLE ackbridge.feed (
  xid xid8 NOT NULL DEFAULT pg_current_xact_id(),
  origin bigint NOT NULL,
  changes ackbridge.change[] NOT NULL
) WITH (toast_tuple_target = 8160);
ALTER TABLE ackbridge.feed ALTER changes SET STORAGE EXTERNAL;
CREATE INDEX ON ackbridge.feed (xid);

-- One row. Being unlogged, it is gone after a crash or a failover, which is how those are noticed.
CREATE UNLOGGED TABLE ackbridge.server_run (
  single boolean PRIMARY KEY DEFAULT true CHECK (single),
  token uuid NOT NULL DEFAULT gen_random_uuid(),
  trims bigint NOT NULL DEFAULT 0,
  trimmed_at timestamptz NOT NULL DEFAULT now(),
  trim_snapshot pg_snapshot NOT NULL DEFAULT pg_current_snapshot()
);

-- Arguments and variables of the functions. `target` indexes a commit's targets, from 1.
CREATE TYPE ackbridge.target AS (queue text, partition text, count bigint, has_ids boolean, tail_stamp bigint);
CREATE TYPE ackbridge.new_segment AS (
  target bigint, start bigint, count bigint, ids text, trace_ids text, producer text, payloads text);
CREATE TYPE ackbridge.suspect AS (target bigint, place bigint, id text, message_offset bigint);
CREATE TYPE ackbridge.cursor_move AS (
  queue_id bigint, group_id bigint, partition_id bigint, stamp bigint, needs_live_lease boolean,
  next_offset bigint, ends_lease boolean, failures bigint, failed_offset bigint, delay_ms bigint);
CREATE TYPE ackbridge.new_dead_letter AS (
  group_id bigint, partition_id bigint, message_offset bigint, failures bigint, error text);
CREATE TYPE ackbridge.cursor_key AS (partition_id bigint, group_name text);
CREATE TYPE ackbridge.message_key AS (partition_id bigint, transaction_id text, below bigint);
CREATE TYPE ackbridge.position AS (partition_id bigint, message_offset bigint);
CREATE TYPE ackbridge.wanted_run AS (
  partition_id bigint, count bigint, bytes_max bigint, lease text, seconds bigint, auto_ack boolean);
CREATE TYPE ackbridge.run AS (
  cursor_row tid, partition_id bigint, name text, first_offset bigint, end_offset bigint, head bigint,
  skipped bigint, wait_ms bigint, deliveries int, delivered_to bigint, failures int, failed_offset bigint,
  lease text, seconds bigint, auto_ack boolean, passes boolean);
CREATE TYPE ackbridge.unused_run AS (
  partition_id bigint, first_offset bigint, end_offset bigint, deliveries bigint, delivered_to bigint);
