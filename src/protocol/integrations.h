#pragma once

// What tools have a worker do on an integration, since the supervisor connects to none. Each
// message gets connections of its own.

#include <set>

#include "model/integrations/integration.h"
#include "model/integrations/table_page.h"

namespace easel {

struct TestConnection {
  using Reply = void;

  IntegrationDefinition integration;

  EASEL_MEMBERS(integration)
};

struct DescribeSchema {
  using Reply = Json;  // as get_integration_schema_details shows it

  IntegrationDefinition integration;
  std::vector<std::string> tables;  // none for the names of all

  EASEL_MEMBERS(integration, tables)
};

struct ReadTable {
  using Reply = Json;  // as read_table shows it, but with each cell whole

  IntegrationDefinition integration;
  TablePage page;

  EASEL_MEMBERS(integration, page)
};

struct CheckNames {
  using Reply = NameReport;

  IntegrationDefinition integration;
  std::vector<NameProbe> probes;

  EASEL_MEMBERS(integration, probes)
};

struct KeyEntry {
  std::optional<std::string> value;  // any bytes
  std::optional<std::int64_t> ttl_seconds;

  EASEL_MEMBERS(value, ttl_seconds)
};

struct ReadKey {
  using Reply = KeyEntry;

  IntegrationDefinition integration;
  std::string key;

  EASEL_MEMBERS(integration, key)
};

struct ListAppliedMigrations {
  using Reply = std::set<std::string>;  // their ids

  IntegrationDefinition integration;

  EASEL_MEMBERS(integration)
};

struct DatabaseMigrations {
  IntegrationDefinition integration;
  std::vector<MigrationScript> scripts;

  EASEL_MEMBERS(integration, scripts)
};

// Runs the scripts that each database lacks: all of them or none.
struct Migrate {
  using Reply = void;

  std::vector<DatabaseMigrations> databases;

  EASEL_MEMBERS(databases)
};

}  // namespace easel
