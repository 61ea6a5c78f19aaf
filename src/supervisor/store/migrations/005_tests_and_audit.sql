-- `baseline` is what the suite was at its target's last promotion, or else when it was made. A
-- deleted one stays until the next promotion, whose approver is told of it.
CREATE TABLE test_suites (
  id TEXT PRIMARY KEY,
  project_id TEXT NOT NULL,
  target_id TEXT NOT NULL REFERENCES items (id) ON DELETE CASCADE,
  name TEXT NOT NULL,
  fields TEXT NOT NULL,
  baseline TEXT NOT NULL,
  is_new BIGINT NOT NULL,
  is_deleted BIGINT NOT NULL,
  changed_by TEXT NOT NULL
);
CREATE INDEX test_suites_by_target ON test_suites (target_id);
CREATE INDEX test_suites_by_project ON test_suites (project_id);

-- A test run of several suites has a row for each. `id` is the run's id and the suite's together.
CREATE TABLE test_runs (
  id TEXT PRIMARY KEY,
  run_id TEXT NOT NULL,
  suite_id TEXT NOT NULL REFERENCES test_suites (id) ON DELETE CASCADE,
  environment TEXT NOT NULL,
  created_at BIGINT NOT NULL,
  sealed_result TEXT NOT NULL
);
CREATE INDEX test_runs_by_suite ON test_runs (suite_id, created_at);

CREATE TABLE audit (
  sequence BIGINT PRIMARY KEY,
  project_id TEXT NOT NULL,
  created_at BIGINT NOT NULL,
  actor TEXT NOT NULL,
  action TEXT NOT NULL,
  target_kind TEXT NOT NULL,
  target_id TEXT NOT NULL,
  target_name TEXT NOT NULL,
  detail TEXT NOT NULL
);
CREATE INDEX audit_by_target ON audit (target_id, sequence);

ALTER TABLE deployments ADD COLUMN tested_digest TEXT NOT NULL DEFAULT '';
ALTER TABLE recordings ADD COLUMN test_run_id TEXT NOT NULL DEFAULT '';
ALTER TABLE recordings ADD COLUMN test_label TEXT NOT NULL DEFAULT '';
ALTER TABLE system_logs ADD COLUMN owner_id TEXT NOT NULL DEFAULT '';
