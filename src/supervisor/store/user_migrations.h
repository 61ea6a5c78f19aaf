#pragma once

#include "supervisor/store/table.h"

namespace easel {

// A change to the tables of a user's database.
struct Migration {
  std::string id;
  std::string integration_id;
  std::int64_t position = 0;
  std::string name;
  Json sql;  // text, or text for each dialect
  std::string author;
  Timestamp created_at;
  bool is_in_production = false;  // as production's database last said
};

class UserMigrations : public Table {
 public:
  using Table::Table;

  // In the order in which they run.
  std::vector<Migration> of_integration(const std::string& integration_id);
  std::optional<Migration> find(const std::string& id);
  void save(const Migration& migration);
  void remove(const std::string& id);
  void set_all_in_production(const std::string& integration_id);
};

}  // namespace easel
