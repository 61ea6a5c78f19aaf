-- `first_generation` is the first that is the run's own, and not copied from the run that it resumes.
-- `has_heap_journal` says that some of those are in the format of store 6, which holds their steps.
-- `is_pruned` marks a run of which only the row is left, for the sake of its idempotency key.
-- `is_report` marks a run that a failure trigger started, and those that it starts.
ALTER TABLE runs ADD COLUMN first_generation BIGINT NOT NULL DEFAULT 0;
ALTER TABLE runs ADD COLUMN has_heap_journal BIGINT NOT NULL DEFAULT 0;
ALTER TABLE runs ADD COLUMN step_count BIGINT NOT NULL DEFAULT 0;
ALTER TABLE runs ADD COLUMN usage TEXT NOT NULL DEFAULT '';
ALTER TABLE runs ADD COLUMN doubts BIGINT NOT NULL DEFAULT 0;
ALTER TABLE runs ADD COLUMN is_reopened BIGINT NOT NULL DEFAULT 0;
ALTER TABLE runs ADD COLUMN parent_id TEXT NOT NULL DEFAULT '';
ALTER TABLE runs ADD COLUMN retry_mode TEXT NOT NULL DEFAULT '';
ALTER TABLE runs ADD COLUMN is_awaited BIGINT NOT NULL DEFAULT 0;
ALTER TABLE runs ADD COLUMN is_key_given BIGINT NOT NULL DEFAULT 0;
ALTER TABLE runs ADD COLUMN is_pruned BIGINT NOT NULL DEFAULT 0;
ALTER TABLE runs ADD COLUMN is_report BIGINT NOT NULL DEFAULT 0;
ALTER TABLE runs ADD COLUMN concurrency_key TEXT NOT NULL DEFAULT '';
ALTER TABLE runs ADD COLUMN starts_per_minute BIGINT NOT NULL DEFAULT 0;
ALTER TABLE runs ADD COLUMN slot_at BIGINT NOT NULL DEFAULT 0;

UPDATE runs SET first_generation = generation - attempt + 1, has_heap_journal = 1 WHERE batches > 0;
UPDATE runs SET first_generation = generation - attempt + 1 WHERE batches = 0 AND generation > 0;
UPDATE runs SET is_key_given = 1 WHERE idempotency_key <> '';
UPDATE runs SET doubts = 1 WHERE status = 'failed' AND error LIKE '%so that write is in doubt%'
  AND NOT EXISTS (SELECT 1 FROM runs AS resumed
                  WHERE resumed.idempotency_key = 'resume ' || runs.id AND resumed.idempotency_key <> '');

DROP INDEX ended_runs;
DROP INDEX unfinished_runs_by_target;
CREATE INDEX prunable_runs ON runs (environment, ended_at) WHERE ended_at > 0 AND doubts = 0 AND is_pruned = 0;
CREATE INDEX pruned_runs ON runs (created_at) WHERE is_pruned = 1;
CREATE INDEX runs_in_doubt ON runs (serial) WHERE doubts > 0;
CREATE INDEX runs_by_parent ON runs (parent_id, serial) WHERE parent_id <> '';
CREATE INDEX unfinished_runs_by_target
  ON runs (target_id, environment, concurrency_key, started_at, serial) WHERE ended_at = 0;
CREATE INDEX queued_runs_by_target ON runs (environment, target_id, serial) WHERE status = 'queued';
CREATE INDEX run_slots ON runs (target_id, environment, concurrency_key, slot_at) WHERE slot_at > 0;

-- What people see of a run's steps: the rows of one page that one batch brought.
CREATE TABLE run_steps (
  run_id TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
  page BIGINT NOT NULL,
  batch BIGINT NOT NULL,
  sealed_rows TEXT NOT NULL,
  PRIMARY KEY (run_id, page, batch)
);

-- A step's wait for an event or for another run.
CREATE TABLE run_waits (
  id TEXT PRIMARY KEY,
  run_id TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
  step TEXT NOT NULL,
  subject TEXT NOT NULL,
  deadline BIGINT NOT NULL,
  answered_at BIGINT NOT NULL,
  sealed_answer TEXT NOT NULL
);
CREATE INDEX waits_by_run ON run_waits (run_id, answered_at);
CREATE INDEX waits_by_step ON run_waits (run_id, step);
CREATE INDEX open_waits ON run_waits (subject) WHERE answered_at = 0;

-- Events that no run has waited for yet. One that a run has sent stays without its data once it is
-- taken, so that sending it again does nothing.
CREATE TABLE run_events (
  number BIGINT PRIMARY KEY,
  scope TEXT NOT NULL,
  subject TEXT NOT NULL,
  idempotency_key TEXT NOT NULL,
  sent_at BIGINT NOT NULL,
  sealed_data TEXT NOT NULL
);
CREATE INDEX kept_events ON run_events (scope, subject, number) WHERE sealed_data <> '';
CREATE INDEX events_by_idempotency_key ON run_events (idempotency_key) WHERE idempotency_key <> '';

-- Where it is not 0, `canvas` is compressed against the canvas of that revision.
ALTER TABLE revisions ADD COLUMN base BIGINT NOT NULL DEFAULT 0;
