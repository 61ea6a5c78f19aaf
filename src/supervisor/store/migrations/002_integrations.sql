CREATE TABLE key_checks (sealed_text TEXT NOT NULL);

CREATE TABLE integrations (
  id TEXT PRIMARY KEY,
  project_id TEXT NOT NULL REFERENCES projects (id),
  name TEXT NOT NULL,
  group_name TEXT NOT NULL,
  variant TEXT NOT NULL,
  sealed_values TEXT NOT NULL,
  schema_generation BIGINT NOT NULL,
  UNIQUE (project_id, name)
);

CREATE TABLE app_config (
  id BIGINT PRIMARY KEY,
  project_id TEXT NOT NULL REFERENCES projects (id),
  key_name TEXT NOT NULL,
  description TEXT NOT NULL,
  data_type TEXT NOT NULL,
  encoding_type TEXT NOT NULL,
  is_secret BIGINT NOT NULL,
  sealed_values TEXT NOT NULL,
  UNIQUE (project_id, key_name)
);

-- One row. It outlasts a deleted key, whose id is never given out again.
CREATE TABLE app_config_ids (last_id BIGINT NOT NULL);
INSERT INTO app_config_ids VALUES (0);

-- Those of users' databases. Each database also records which it has had.
CREATE TABLE migrations (
  id TEXT PRIMARY KEY,
  integration_id TEXT NOT NULL REFERENCES integrations (id) ON DELETE CASCADE,
  position BIGINT NOT NULL,
  name TEXT NOT NULL,
  script TEXT NOT NULL,
  author TEXT NOT NULL,
  created_at BIGINT NOT NULL,
  is_in_production BIGINT NOT NULL,
  UNIQUE (integration_id, name)
);
