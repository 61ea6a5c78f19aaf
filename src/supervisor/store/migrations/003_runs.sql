-- The canvases that runs have pinned, by the hash of their content.
CREATE TABLE snapshots (
  id TEXT PRIMARY KEY,
  content TEXT NOT NULL
);

-- `target_id` has no foreign key: a run outlives its workflow.
CREATE TABLE runs (
  id TEXT PRIMARY KEY,
  serial BIGINT NOT NULL UNIQUE,
  project_id TEXT NOT NULL,
  environment TEXT NOT NULL,
  kind TEXT NOT NULL,
  target_id TEXT NOT NULL,
  name TEXT NOT NULL,
  snapshot_id TEXT NOT NULL,
  concurrency BIGINT NOT NULL,
  started_by TEXT NOT NULL,
  idempotency_key TEXT NOT NULL,
  run_key TEXT NOT NULL,
  trigger_id TEXT NOT NULL,
  follows_trigger BIGINT NOT NULL,
  is_later BIGINT NOT NULL,
  retry_of TEXT NOT NULL,
  attempts_max BIGINT NOT NULL,
  retry_delay_ms BIGINT NOT NULL,
  status TEXT NOT NULL,
  attempt BIGINT NOT NULL,
  generation BIGINT NOT NULL,
  batches BIGINT NOT NULL,
  crashes BIGINT NOT NULL,
  time_used_ms BIGINT NOT NULL,
  bytes BIGINT NOT NULL,
  error TEXT NOT NULL,
  public_error TEXT NOT NULL,
  created_at BIGINT NOT NULL,
  wake_at BIGINT NOT NULL,
  started_at BIGINT NOT NULL,
  ended_at BIGINT NOT NULL
);
CREATE INDEX runs_by_target ON runs (target_id, serial);
CREATE INDEX runs_by_snapshot ON runs (snapshot_id);
CREATE UNIQUE INDEX runs_by_idempotency_key
  ON runs (idempotency_key, project_id, environment, target_id) WHERE idempotency_key <> '';
CREATE INDEX ended_runs ON runs (ended_at) WHERE ended_at > 0;
CREATE INDEX queued_runs ON runs (environment, serial) WHERE status = 'queued';
CREATE INDEX sleeping_runs ON runs (wake_at) WHERE wake_at > 0;
CREATE INDEX unfinished_runs_by_target
  ON runs (target_id, environment, started_at, serial) WHERE ended_at = 0;
CREATE INDEX unfinished_runs_by_trigger
  ON runs (trigger_id, environment, started_at, serial) WHERE ended_at = 0 AND trigger_id <> '';
CREATE INDEX unfinished_runs_by_key ON runs (run_key) WHERE ended_at = 0 AND run_key <> '';

-- What a run started with, and its output.
CREATE TABLE run_values (
  run_id TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
  name TEXT NOT NULL,
  sealed_value TEXT NOT NULL,
  PRIMARY KEY (run_id, name)
);

-- Each attempt of a run is a generation, and so is each that a resumed run took over.
CREATE TABLE journal_batches (
  run_id TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
  number BIGINT NOT NULL,
  generation BIGINT NOT NULL,
  sealed_entries TEXT NOT NULL,
  PRIMARY KEY (run_id, number)
);

ALTER TABLE approvals ADD COLUMN environment TEXT NOT NULL DEFAULT '';
ALTER TABLE approvals ADD COLUMN run_id TEXT NOT NULL DEFAULT '';
ALTER TABLE approvals ADD COLUMN step TEXT NOT NULL DEFAULT '';
ALTER TABLE approvals ADD COLUMN approved_text TEXT NOT NULL DEFAULT '';
-- Of its Telegram card: unsent, open or closed.
ALTER TABLE approvals ADD COLUMN card TEXT NOT NULL DEFAULT 'unsent';
DROP INDEX approvals_by_status;
CREATE INDEX approvals_by_age ON approvals (created_at, id);
CREATE INDEX gates_by_run ON approvals (run_id, step);
CREATE INDEX pending_approvals ON approvals (kind, deadline) WHERE status = 'pending';
CREATE INDEX unsent_cards ON approvals (created_at) WHERE card = 'unsent' AND status = 'pending';
CREATE INDEX outdated_cards ON approvals (decided_at) WHERE card = 'open' AND status <> 'pending';

CREATE TABLE card_messages (
  approval_id TEXT NOT NULL REFERENCES approvals (id) ON DELETE CASCADE,
  position BIGINT NOT NULL,
  chat_id BIGINT NOT NULL,
  message_id BIGINT NOT NULL,
  PRIMARY KEY (approval_id, position)
);
CREATE INDEX card_messages_by_id ON card_messages (chat_id, message_id);

CREATE TABLE triggers (
  id TEXT PRIMARY KEY,
  project_id TEXT NOT NULL REFERENCES projects (id),
  name TEXT NOT NULL,
  fields TEXT NOT NULL,
  disabled_reason TEXT NOT NULL,
  saved_at BIGINT NOT NULL,
  UNIQUE (project_id, name)
);

-- When a schedule that is switched on fires next. `signature` changes with the schedule.
CREATE TABLE trigger_clocks (
  trigger_id TEXT NOT NULL REFERENCES triggers (id) ON DELETE CASCADE,
  environment TEXT NOT NULL,
  signature TEXT NOT NULL,
  next_at BIGINT NOT NULL,
  PRIMARY KEY (trigger_id, environment)
);

-- A queue's messages, from the start of their run until the broker has been told of its end.
CREATE TABLE deliveries (
  trigger_id TEXT NOT NULL REFERENCES triggers (id) ON DELETE CASCADE,
  environment TEXT NOT NULL,
  message_id TEXT NOT NULL,
  run_id TEXT NOT NULL,
  is_settled BIGINT NOT NULL,
  sealed_message TEXT NOT NULL,
  PRIMARY KEY (trigger_id, environment, message_id)
);
CREATE INDEX deliveries_by_run ON deliveries (run_id);
