#include "supervisor/tools/releases/deployments.h"

#include <algorithm>
#include <variant>

#include "supervisor/tools/access/audit.h"
#include "supervisor/tools/approvals/changes.h"
#include "supervisor/tools/async_call.h"
#include "supervisor/tools/releases/deployment_records.h"
#include "supervisor/tools/releases/evidence.h"
#include "supervisor/tools/releases/gates.h"

namespace easel {
namespace {

Result<Proposal> tested_proposal(const Call& call) {
  Proposal proposal = TRY(propose(call));
  if (proposal.untested.empty()) return proposal;
  return fail(ErrorCode::conflict,
              "Its suites, what they test, or the live version have changed since the suites ran. "
              "Ask for it again.");
}

// Records the deployment, and makes the version live if it has passed.
Json conclude(const Call& call, Proposal proposal) {
  Json result = describe(
      call,
      record_deployment(call, proposal, proposal.passes() ? "live" : "failed", call.approval_id));
  audit(call, result);
  if (!proposal.passes()) return result;
  Item& item = proposal.item;
  item.live_version = proposal.version.number;
  call.store().items.save(item);
  call.store().suites.settle(item.id);
  if (item.fields->active == false)
    result["warning"] = fmt::format(
        "It is switched off in production. Call save_{} with active: true.", name_of(item.kind));
  return result;
}

// Either the deployment's end, or the migrations that must run before it.
using DeploymentStep = std::variant<Json, std::vector<MigrationPlan>>;

Result<DeploymentStep> conclude_unless_migrating(const Call& call) {
  Proposal proposal = TRY(tested_proposal(call));
  // The review asks for no approval if a gate fails. If another call has made the gate pass since,
  // the version must not go live unapproved.
  if (proposal.passes() && !call.may_change_production())
    return fail(ErrorCode::conflict, "A gate changed while it was checked. Ask for it again.");
  if (proposal.passes() && !call.approval_id.empty())
    TRY(check_is_allowed(call, describe_proposal(call, proposal)));
  if (proposal.passes() && !proposal.migrations.empty())
    return DeploymentStep(std::move(proposal.migrations));
  return DeploymentStep(conclude(call, std::move(proposal)));
}

Result<Json> conclude_after_migrating(const Call& call, const GateOutcome& migrations) {
  Proposal proposal = TRY(tested_proposal(call));  // other tools have run meanwhile
  std::erase_if(proposal.gates,
                [&](const GateOutcome& outcome) { return outcome.gate == migrations.gate; });
  proposal.gates.push_back(migrations);
  return conclude(call, std::move(proposal));
}

}  // namespace

Task<Result<Json>> deploy(const AsyncCall& call) {
  DeploymentStep step = CO_TRY(co_await call.edit(conclude_unless_migrating));
  if (Json* result = std::get_if<Json>(&step)) co_return std::move(*result);

  const auto& plans = std::get<std::vector<MigrationPlan>>(step);
  const Result<> outcome = co_await apply_migrations(call.services, Environment::production, plans);
  co_return co_await call.edit([gate = migrations_gate(plans, outcome)](const Call& job) {
    return conclude_after_migrating(job, gate);
  });
}

Review review_deployment(const Call& call) {
  const Proposal proposal = TRY(tested_proposal(call));
  if (!proposal.passes()) return std::nullopt;  // it will only be recorded as failed
  return describe_proposal(call, proposal);
}

Result<Json> record_awaiting_approval(const Call& call, const Approval& approval) {
  return describe(
      call, record_deployment(call, TRY(propose(call)), deployment_status::awaiting, approval.id));
}

Result<Json> get_deployment(const Call& call) {
  Store& store = call.store();
  std::optional<Deployment> deployment = store.deployments.find(call.text("deploymentId"));
  if (!deployment || !call.caller.sees(store.items.find(deployment->item_id).value().project_id))
    return not_found("Deployment");
  if (deployment->status == deployment_status::testing &&
      TRY(BackgroundJobs::was_interrupted(call.session, deployment->id))) {
    deployment->status = "failed";
    deployment->gates.push_back(
        {"tests", GateStatus::failed, "The server stopped before the tests had ended."});
  }
  Json result = describe(call, *deployment);
  if (deployment->status != deployment_status::awaiting) return result;

  Approval approval = store.approvals.find(deployment->approval_id).value();
  TRY(close_if_stale(call.session, approval));
  if (approval.status == Approval::Status::pending) return result;
  if (approval.status == Approval::Status::approved) {
    // Its migrations are running, or a crash cut them short.
    const bool is_under_way = ReleaseLock::is_taken(store);
    if (!is_under_way) TRY(call.session.need_edit_lock());
    result["status"] = is_under_way ? "pending" : "failed";
    return result;
  }
  result["status"] = "rejected";
  result["reason"] = fmt::format("The approval is {}.{}{}", approval.status_name(),
                                 approval.comment.empty() ? "" : " ", approval.comment);
  return result;
}

}  // namespace easel
