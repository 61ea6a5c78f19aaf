#pragma once

#include <string>
#include <vector>

#include "supervisor/store/table.h"

namespace easel {

// One attempt to put a version into production.
struct Deployment {
  std::string id;
  std::string item_id;
  std::string action;  // promote or rollback
  std::string status;  // pending, awaiting_approval, live or failed
  std::int64_t version_number = 0;
  std::string description;
  Json gates;
  std::string approval_id;
  Timestamp created_at;
  std::string tested_digest;  // of the suites that its gates ran, and of what they ran on
};

class Deployments : public Table {
 public:
  using Table::Table;

  void save(const Deployment& deployment);
  std::optional<Deployment> find(const std::string& id);
  std::optional<Deployment> find_by_approval(const std::string& approval_id);
  // The newest first.
  std::vector<Deployment> of_item(const std::string& item_id, const std::string& status);
};

}  // namespace easel
