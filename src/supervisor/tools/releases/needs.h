#pragma once

#include <set>
#include <string>
#include <vector>

#include "supervisor/tools/data/migrating.h"

namespace easel {

// What a version uses in production, through custom blocks and middlewares at any depth, as far as
// that can be told without running it.
struct Needs {
  std::vector<Item> unpromoted;       // one that has been deleted has no id
  std::set<std::string> connections;  // ids or names
  std::set<std::string> config_keys;
  bool chooses_a_database = false;  // as it runs
};

Needs find_needs(Session& session, const Item& item, const Version& version);

// The databases that it may use and for which production lacks a migration.
std::vector<MigrationPlan> pending_migrations(Store& store, const Item& item, const Needs& needs);

// Those that production has, and that the version may reach.
std::vector<IntegrationRecord> used_integrations(Store& store, const Item& item,
                                                 const Needs& needs);

}  // namespace easel
