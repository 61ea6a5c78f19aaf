#include "supervisor/cluster/node_list.h"

namespace easel {

Json describe_nodes(Store& store, const std::string& own_id) {
  Json nodes = Json::array();
  for (const NodeRecord& node : store.nodes.all()) {
    const bool is_self = node.id == own_id;
    const bool is_present = is_self || store.nodes.is_present(node.id);
    const char* state = node.is_draining ? "draining" : "ready";
    nodes.push_back({{"id", node.id},
                     {"name", node.name},
                     {"state", is_present ? state : "lost"},
                     {"isLeader", store.nodes.is_leading(node.id)},
                     {"isSelf", is_self},
                     {"labels", node.labels},
                     {"routesUrl", node.routes_url},
                     {"adminUrl", node.admin_url},
                     {"version", node.version},
                     {"startedAt", to_iso(node.started_at)},
                     {"seenAt", to_iso(node.seen_at)},
                     {"runs", std::ranges::count(store.runs.on_node(node.id),
                                                 RunRecord::Status::running, &RunRecord::status)}});
  }
  return {{"isCluster", store.is_shared()}, {"nodes", std::move(nodes)}};
}

bool has_ready_node(Store& store, const std::string& label) {
  return std::ranges::any_of(store.nodes.all(), [&](const NodeRecord& node) {
    return !node.is_draining && std::ranges::count(node.labels, label) > 0 &&
           store.nodes.is_present(node.id);
  });
}

}  // namespace easel
