-- Times are milliseconds since the epoch, and flags are 0 or 1. An empty text or a 0 means "none".
-- A column named sealed_* is encrypted under the secret key.

CREATE TABLE marks (name TEXT PRIMARY KEY);

CREATE TABLE projects (
  id TEXT PRIMARY KEY,
  name TEXT NOT NULL UNIQUE,
  description TEXT NOT NULL,
  subdomain TEXT NOT NULL,
  is_hidden BIGINT NOT NULL,
  position BIGINT NOT NULL
);

CREATE TABLE tokens (
  id TEXT PRIMARY KEY,
  name TEXT NOT NULL UNIQUE,
  hash TEXT NOT NULL UNIQUE,
  role TEXT NOT NULL,
  project_id TEXT NOT NULL,
  may_use_host BIGINT NOT NULL,
  created_at BIGINT NOT NULL
);

-- Whatever has a canvas. `settings` go into versions; `fields` apply at once.
CREATE TABLE items (
  id TEXT PRIMARY KEY,
  project_id TEXT NOT NULL REFERENCES projects (id),
  kind TEXT NOT NULL,
  name TEXT NOT NULL,
  fields TEXT NOT NULL,
  settings TEXT NOT NULL,
  revision BIGINT NOT NULL,
  good_revision BIGINT NOT NULL,
  head_version BIGINT NOT NULL,
  live_version BIGINT NOT NULL,
  serial BIGINT NOT NULL,
  UNIQUE (project_id, kind, name)
);

CREATE TABLE revisions (
  item_id TEXT NOT NULL REFERENCES items (id) ON DELETE CASCADE,
  number BIGINT NOT NULL,
  created_at BIGINT NOT NULL,
  author TEXT NOT NULL,
  changes TEXT NOT NULL,
  canvas TEXT NOT NULL,
  PRIMARY KEY (item_id, number)
);

CREATE TABLE versions (
  id TEXT PRIMARY KEY,
  item_id TEXT NOT NULL REFERENCES items (id) ON DELETE CASCADE,
  number BIGINT NOT NULL,
  title TEXT NOT NULL,
  description TEXT NOT NULL,
  author TEXT NOT NULL,
  created_at BIGINT NOT NULL,
  parent_id TEXT NOT NULL,
  revision BIGINT NOT NULL,
  settings TEXT NOT NULL,
  UNIQUE (item_id, number)
);

CREATE TABLE deployments (
  id TEXT PRIMARY KEY,
  item_id TEXT NOT NULL REFERENCES items (id) ON DELETE CASCADE,
  action TEXT NOT NULL,
  status TEXT NOT NULL,
  version_number BIGINT NOT NULL,
  description TEXT NOT NULL,
  gates TEXT NOT NULL,
  approval_id TEXT NOT NULL,
  created_at BIGINT NOT NULL
);
CREATE INDEX deployments_by_item ON deployments (item_id);
CREATE INDEX deployments_by_approval ON deployments (approval_id);

CREATE TABLE approvals (
  id TEXT PRIMARY KEY,
  project_id TEXT NOT NULL,
  kind TEXT NOT NULL,
  status TEXT NOT NULL,
  message TEXT NOT NULL,
  sealed_request TEXT NOT NULL,
  requested_by TEXT NOT NULL,
  created_at BIGINT NOT NULL,
  deadline BIGINT NOT NULL,
  decided_by TEXT NOT NULL,
  decided_at BIGINT NOT NULL,
  via TEXT NOT NULL,
  comment TEXT NOT NULL
);
CREATE INDEX approvals_by_status ON approvals (status, created_at);

CREATE TABLE system_logs (
  sequence BIGINT PRIMARY KEY,
  project_id TEXT NOT NULL,
  environment TEXT NOT NULL,
  type TEXT NOT NULL,
  level TEXT NOT NULL,
  resource_type TEXT NOT NULL,
  resource_id TEXT NOT NULL,
  message TEXT NOT NULL,
  detail TEXT NOT NULL,
  updated_at BIGINT NOT NULL
);
CREATE INDEX system_logs_by_resource ON system_logs (resource_id, type);
CREATE INDEX system_logs_by_type ON system_logs (type, sequence);
