-- The messages of a queue trigger's failed runs, until they are sent again or deleted.
CREATE TABLE dead_letters (
  id TEXT PRIMARY KEY,
  trigger_id TEXT NOT NULL REFERENCES triggers (id) ON DELETE CASCADE,
  environment TEXT NOT NULL,
  run_id TEXT NOT NULL,
  position BIGINT NOT NULL,
  failed_at BIGINT NOT NULL,
  -- Where the broker has it too, as JSON. Empty if this is the only one.
  broker_copy TEXT NOT NULL,
  sealed_letter TEXT NOT NULL
);
CREATE INDEX dead_letters_by_trigger ON dead_letters (trigger_id, environment, failed_at, position);
CREATE INDEX dead_letters_by_run ON dead_letters (run_id);

-- Why a queue trigger cannot read or acknowledge, for as long as that lasts.
CREATE TABLE trigger_holdups (
  trigger_id TEXT NOT NULL REFERENCES triggers (id) ON DELETE CASCADE,
  environment TEXT NOT NULL,
  reason TEXT NOT NULL,
  PRIMARY KEY (trigger_id, environment)
);

-- The newest message that a trigger has acknowledged to each of its NATS consumers.
CREATE TABLE acknowledgements (
  trigger_id TEXT NOT NULL REFERENCES triggers (id) ON DELETE CASCADE,
  environment TEXT NOT NULL,
  consumer TEXT NOT NULL,
  message_id TEXT NOT NULL,
  consumer_sequence BIGINT NOT NULL,
  sent_at_ns BIGINT NOT NULL,
  PRIMARY KEY (trigger_id, environment, consumer)
);

-- Every role reads this column, and it held the messages that production's scripts threw.
UPDATE runs SET public_error = 'Error' WHERE environment = 'production' AND status IN ('failed', 'denied');

ALTER TABLE revisions ADD COLUMN blocks TEXT NOT NULL DEFAULT '[]';
