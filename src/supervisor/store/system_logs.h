#pragma once

#include <string>

#include "supervisor/store/table.h"

namespace easel {

struct SystemLog {
  std::string project_id;
  std::string environment;  // empty for an entry that concerns both
  std::string type;         // compile, runtime or ephemeral
  std::string level;
  std::string resource_type;
  std::string resource_id;
  std::string message;
  Json detail = Json::object();
  Timestamp updated_at = wall_time();
  std::string owner_id;  // of the one token that sees it, or empty
};

class SystemLogs : public Table {
 public:
  using Table::Table;

  void add(const SystemLog& entry);
  // Replaces the resource's entry of the same type.
  void replace(const SystemLog& entry);
  void remove_resource(const std::string& resource_id);
  // Leaves the newest `count` entries of the type.
  void trim(const std::string& type, std::size_t count);

  // The newest entries that agree with `filter` in its project, environment and owner, and in its
  // type, level and resource where it has them.
  std::vector<SystemLog> newest(const SystemLog& filter, std::int64_t count);
  // The same for both environments, of those whose detail has that text as a value.
  std::vector<SystemLog> with_id(const SystemLog& filter, const std::string& id,
                                 std::int64_t count);
};

}  // namespace easel
