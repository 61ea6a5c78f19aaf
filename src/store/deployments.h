#pragma once

#include "store/table.h"

namespace easel {

// One attempt to put a version into production.
struct Deployment {
  std::string id;
  std::string item_id;
  std::string action;  // promote or rollback
  std::string status;  // live, failed or awaiting_approval
  std::int64_t version_number = 0;
  std::string description;
  Json gates;
  std::string approval_id;
  Timestamp created_at;
};

class Deployments : public Table {
 public:
  using Table::Table;

  void save(const Deployment& deployment);
  std::optional<Deployment> find(const std::string& id);
  std::optional<Deployment> find_by_approval(const std::string& approval_id);
};

}  // namespace easel
