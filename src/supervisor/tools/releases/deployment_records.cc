#include "supervisor/tools/releases/deployment_records.h"

#include "base/id.h"
#include "supervisor/tools/releases/gates.h"

namespace easel {
namespace {

// A database's error can quote the row that a migration tripped over.
void hide_database_errors(std::vector<GateOutcome>& gates) {
  for (GateOutcome& outcome : gates) {
    if (outcome.gate == "migrations" && outcome.has_failed())
      outcome.message = "A migration failed in production. An admin sees the database's error.";
  }
}

}  // namespace

Deployment record_deployment(const Call& call, const Proposal& proposal, const char* status,
                             const std::string& approval_id) {
  Deployments& deployments = call.store().deployments;
  const std::string& id = text_member(call.arguments(), tested_deployment_argument);
  std::optional<Deployment> deployment = deployments.find(id);
  if (!deployment) deployment = deployments.find_by_approval(approval_id);
  if (!deployment) {
    deployment = {.id = id.empty() ? new_id() : id,
                  .item_id = proposal.item.id,
                  .action = proposal.is_rollback ? "rollback" : "promote",
                  .version_number = proposal.version.number,
                  .description = call.has("note") ? call.text("note") : proposal.version.title,
                  .created_at = wall_time()};
  }
  deployment->status = status;
  deployment->gates = proposal.gates;
  deployment->approval_id = approval_id;
  deployment->tested_digest = proposal.tested_digest;
  deployments.save(*deployment);
  return *deployment;
}

Json describe(const Call& call, Deployment deployment) {
  // The result of an approved call goes to the admin who approved it.
  if (!call.may_change_production()) hide_database_errors(deployment.gates);
  Json json = {{"deploymentId", deployment.id},
               {"action", deployment.action},
               {"status", deployment.status},
               {"versionNumber", deployment.version_number},
               {"description", deployment.description},
               {"gates", json_of(deployment.gates)},
               {"createdAt", to_iso(deployment.created_at)}};
  if (!deployment.approval_id.empty()) json["approvalId"] = deployment.approval_id;
  if (deployment.status == "failed") json["failed"] = json_of(failed_gates(deployment.gates));
  if (deployment.status == deployment_status::testing)
    json["next"] = "Its tests are still running. get_deployment will have the outcome.";
  return json;
}

}  // namespace easel
