#include "supervisor/store/nodes.h"

#include <algorithm>

namespace easel {
namespace {

constexpr const char* lead_lock = "lead";

std::string presence_lock(const std::string& id) { return "node " + id; }
// The leader holds this beside `lead_lock`, so that others can tell which node leads.
std::string leader_lock(const std::string& id) { return "leader " + id; }

std::string queue_lock(const std::string& id) { return "queue " + id; }

NodeRecord read(const Row& row) {
  return {row.text("id"),
          row.text("name"),
          row.json("labels").get<std::vector<std::string>>(),
          row.text("routes_url"),
          row.text("admin_url"),
          row.text("version"),
          row.flag("is_draining"),
          row.time("started_at"),
          row.time("seen_at")};
}

}  // namespace

std::string Nodes::cluster_id() {
  return database_.query("SELECT id FROM cluster_identity").at(0).text("id");
}

std::vector<NodeRecord> Nodes::all() {
  return database_.all(read, "SELECT * FROM nodes ORDER BY name, id");
}

void Nodes::save(const NodeRecord& node) {
  database_.save("nodes", {{"id", node.id},
                           {"name", node.name},
                           {"labels", to_text(node.labels)},
                           {"routes_url", node.routes_url},
                           {"admin_url", node.admin_url},
                           {"version", node.version},
                           {"is_draining", node.is_draining},
                           {"started_at", node.started_at},
                           {"seen_at", node.seen_at}});
}

void Nodes::remove(const std::string& id) {
  database_.query("DELETE FROM nodes WHERE id = ?", {id});
}

bool Nodes::try_join(const std::string& id) { return database_.try_lock(presence_lock(id)); }

bool Nodes::try_lead(const std::string& id) {
  if (database_.try_lock(lead_lock)) return database_.try_lock(leader_lock(id));
  database_.unlock(leader_lock(id));
  return false;
}

void Nodes::stop_leading(const std::string& id) {
  database_.unlock(leader_lock(id));
  database_.unlock(lead_lock);
}

void Nodes::set_reaching_queue(const std::string& id, bool reaches_it) {
  if (!reaches_it) return database_.unlock(queue_lock(id));
  database_.try_lock(queue_lock(id));
}

bool Nodes::does_any_reach_queue() {
  return std::ranges::any_of(
      all(), [this](const NodeRecord& node) { return database_.is_locked(queue_lock(node.id)); });
}

bool Nodes::is_present(const std::string& id) { return database_.is_locked(presence_lock(id)); }

bool Nodes::is_leading(const std::string& id) { return database_.is_locked(leader_lock(id)); }

}  // namespace easel
