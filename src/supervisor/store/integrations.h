#pragma once

#include "supervisor/store/env_values.h"
#include "supervisor/store/table.h"

namespace easel {

struct IntegrationRecord {
  // The variant that serves it.
  std::string driver() const { return is_shared && variant == "SQLite" ? "PostgreSQL" : variant; }

  std::string id;
  std::string project_id;
  std::string name;
  std::string group;
  std::string variant;
  EnvValues settings;                  // with `cfg:` references still in them
  std::int64_t schema_generation = 0;  // goes up with each migration, so that workers reconnect
  // True for an embedded integration in a cluster, whose data is in PostgreSQL or NATS and not in a
  // file.
  bool is_shared = false;
};

class Integrations : public SealedTable {
 public:
  using SealedTable::SealedTable;

  // In the order of their names.
  std::vector<IntegrationRecord> of_project(const std::string& project_id);
  std::optional<IntegrationRecord> find(const std::string& id);
  // As a block's `connection` names one.
  std::optional<IntegrationRecord> find_by_id_or_name(const std::string& project_id,
                                                      const std::string& connection);
  void save(const IntegrationRecord& integration);
  void remove(const std::string& id);

 private:
  IntegrationRecord read(const Row& row) const;
};

}  // namespace easel
