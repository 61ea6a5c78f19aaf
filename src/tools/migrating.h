#pragma once

#include "tools/tool.h"

namespace easel {

// One database, with all of its migrations in order.
struct MigrationPlan {
  IntegrationRecord integration;
  std::vector<Migration> migrations;
};

// The migration's SQL for this database, or "" if it has none in that dialect.
std::string script_for(const IntegrationRecord& integration, const Migration& migration);

// Runs those that each database lacks: all of them or none. The caller holds the release turn.
Task<Result<>> apply_migrations(Supervisor& server, Environment environment,
                                std::vector<MigrationPlan> plans);

}  // namespace easel
