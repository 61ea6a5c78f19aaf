#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/json.h"
#include "base/members.h"

namespace easel {

// An integration as one environment has it, ready for its driver.
struct IntegrationDefinition {
  std::string id;
  std::string name;
  std::string group;
  std::string variant;
  std::int64_t schema_generation = 0;  // goes up with each migration, so that workers reconnect
  // With references to app config and defaults filled in, or else why the environment has none.
  Result<Json> settings;

  EASEL_MEMBERS(id, name, group, variant, schema_generation, settings)
};

struct MigrationScript {
  std::string id;
  std::string name;
  std::string sql;

  EASEL_MEMBERS(id, name, sql)
};

// Something that a canvas expects of a database: a table, perhaps with a column, or else that it
// takes this SQL.
struct NameProbe {
  std::string table;
  std::string column;
  std::optional<std::string> sql;

  EASEL_MEMBERS(table, column, sql)
};

struct NameReport {
  std::map<std::string, std::vector<std::string>> columns;  // of each table that was asked about
  std::vector<std::string> gaps;  // for each probe: what the database lacks, in words, or ""

  EASEL_MEMBERS(columns, gaps)
};

}  // namespace easel
