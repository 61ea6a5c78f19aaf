#include "supervisor/store/deployments.h"

namespace easel {
namespace {

Deployment read(const Row& row) {
  return {row.text("id"),
          row.text("item_id"),
          row.text("action"),
          row.text("status"),
          row.integer("version_number"),
          row.text("description"),
          json_to<std::vector<GateOutcome>>(row.json("gates")),
          row.text("approval_id"),
          row.time("created_at"),
          row.text("tested_digest")};
}

}  // namespace

void Deployments::save(const Deployment& deployment) {
  database_.save("deployments", {{"id", deployment.id},
                                 {"item_id", deployment.item_id},
                                 {"action", deployment.action},
                                 {"status", deployment.status},
                                 {"version_number", deployment.version_number},
                                 {"description", deployment.description},
                                 {"gates", to_text(json_of(deployment.gates))},
                                 {"approval_id", deployment.approval_id},
                                 {"created_at", deployment.created_at},
                                 {"tested_digest", deployment.tested_digest}});
}

std::vector<Deployment> Deployments::of_item(const std::string& item_id,
                                             const std::string& status) {
  return database_.all(
      read, "SELECT * FROM deployments WHERE item_id = ? AND status = ? ORDER BY created_at DESC",
      {item_id, status});
}

std::optional<Deployment> Deployments::find(const std::string& id) {
  return database_.first(read, "SELECT * FROM deployments WHERE id = ?", {id});
}

std::optional<Deployment> Deployments::find_by_approval(const std::string& approval_id) {
  if (approval_id.empty()) return std::nullopt;
  return database_.first(read, "SELECT * FROM deployments WHERE approval_id = ?", {approval_id});
}

}  // namespace easel
