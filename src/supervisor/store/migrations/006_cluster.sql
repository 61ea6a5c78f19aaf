-- `fence` goes up whenever the run is queued, or a stay in a worker begins or ends. `node` has the
-- run in hand.
-- `is_offered` says that a cluster's work queue is known to hold its message.
ALTER TABLE runs ADD COLUMN fence BIGINT NOT NULL DEFAULT 0;
ALTER TABLE runs ADD COLUMN node TEXT NOT NULL DEFAULT '';
ALTER TABLE runs ADD COLUMN node_label TEXT NOT NULL DEFAULT '';
ALTER TABLE runs ADD COLUMN is_offered BIGINT NOT NULL DEFAULT 0;
-- postgresql: CREATE INDEX runs_in_play ON runs (is_offered, serial) WHERE status IN ('queued', 'running');
-- postgresql: CREATE INDEX runs_by_node ON runs (node) WHERE node <> '';

-- It is part of the name of all that the cluster makes in PostgreSQL and NATS. It is not copied from
-- a single server's store, which may be moved into more than one cluster.
-- postgresql: CREATE TABLE cluster_identity AS SELECT right(gen_random_uuid()::text, 12) AS id;

CREATE TABLE nodes (
  id TEXT PRIMARY KEY,
  name TEXT NOT NULL,
  labels TEXT NOT NULL,
  routes_url TEXT NOT NULL,
  admin_url TEXT NOT NULL,
  version TEXT NOT NULL,
  is_draining BIGINT NOT NULL,
  started_at BIGINT NOT NULL,
  seen_at BIGINT NOT NULL
);

-- One row. It goes up with each change to what a node keeps in memory or hands to its workers.
CREATE TABLE definition_changes (total BIGINT NOT NULL);
INSERT INTO definition_changes VALUES (0);

-- The token is sealed under its link's code, which is not stored.
CREATE TABLE sign_in_links (
  number BIGINT PRIMARY KEY,
  code_hash TEXT NOT NULL,
  sealed_token TEXT NOT NULL,
  deadline BIGINT NOT NULL
);
