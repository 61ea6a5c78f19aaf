-- `position` is the size of all recordings ever kept, up to this one. It orders them by arrival,
-- and tells which to drop for room.
CREATE TABLE recordings (
  position BIGINT PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  project_id TEXT NOT NULL,
  route_id TEXT NOT NULL REFERENCES items (id) ON DELETE CASCADE,
  environment TEXT NOT NULL,
  revision BIGINT NOT NULL,
  version BIGINT NOT NULL,
  method TEXT NOT NULL,
  status BIGINT NOT NULL,
  started_at BIGINT NOT NULL,
  duration_us BIGINT NOT NULL,
  span_count BIGINT NOT NULL,
  is_truncated BIGINT NOT NULL,
  sealed_path TEXT NOT NULL,
  sealed_content TEXT NOT NULL
);
CREATE INDEX recordings_by_age ON recordings (started_at, id);
CREATE INDEX recordings_by_route ON recordings (route_id, started_at, id);

CREATE INDEX retried_runs ON runs (retry_of) WHERE retry_of <> '';
