#pragma once

#include <string>
#include <vector>

#include "supervisor/store/table.h"

namespace easel {

struct NodeRecord {
  std::string id;
  std::string name;
  std::vector<std::string> labels;
  std::string routes_url;
  std::string admin_url;
  std::string version;
  bool is_draining = false;
  Timestamp started_at;
  Timestamp seen_at;
};

// The nodes of a cluster. A row only describes a node. The node counts as present while it holds
// its lock.
class Nodes : public Table {
 public:
  using Table::Table;

  // Letters and digits that no other cluster has.
  std::string cluster_id();

  // In the order of their names.
  std::vector<NodeRecord> all();
  void save(const NodeRecord& node);
  void remove(const std::string& id);

  // Each is true if this process holds the lock now.
  bool try_join(const std::string& id);
  bool try_lead(const std::string& id);
  void stop_leading(const std::string& id);
  void set_reaching_queue(const std::string& id, bool reaches_it);

  // These three see the locks of every process.
  bool does_any_reach_queue();
  bool is_present(const std::string& id);
  bool is_leading(const std::string& id);
};

}  // namespace easel
