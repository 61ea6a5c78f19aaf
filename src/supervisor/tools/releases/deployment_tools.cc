#include <algorithm>

#include "base/id.h"
#include "supervisor/tools/access/audit.h"
#include "supervisor/tools/approvals/changes.h"
#include "supervisor/tools/registry.h"
#include "supervisor/tools/releases/evidence.h"
#include "supervisor/tools/releases/gates.h"
#include "supervisor/tools/releases/test_gates.h"

namespace easel {
namespace {

constexpr const char* awaiting = "awaiting_approval";
constexpr const char* testing = "pending";

// A deployment keeps its id from its tests, through its approval, to its end.
Deployment record(const Call& call, const Proposal& proposal, const char* status,
                  const std::string& approval_id) {
  Deployments& deployments = call.store().deployments;
  std::optional<Deployment> deployment =
      deployments.find(text_member(call.arguments, tested_deployment_argument));
  if (!deployment) deployment = deployments.find_by_approval(approval_id);
  if (!deployment) {
    deployment = {.id = new_id(),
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

// A database's error can quote the row that a migration tripped over.
void hide_database_errors(Json& gates) {
  for (Json& entry : gates) {
    if (entry.at("gate") == "migrations" && entry.at("status") == "failed")
      entry["message"] = "A migration failed in production. An admin sees the database's error.";
  }
}

Json describe(const Call& call, Deployment deployment) {
  // The result of an approved call goes to the admin who approved it.
  if (call.caller.role < Role::admin && call.approval_id.empty())
    hide_database_errors(deployment.gates);
  Json json = {{"deploymentId", deployment.id},
               {"action", deployment.action},
               {"status", deployment.status},
               {"versionNumber", deployment.version_number},
               {"description", deployment.description},
               {"gates", deployment.gates},
               {"createdAt", to_iso(deployment.created_at)}};
  if (!deployment.approval_id.empty()) json["approvalId"] = deployment.approval_id;
  if (deployment.status == "failed") json["failed"] = failed_gates(deployment.gates);
  if (deployment.status == testing)
    json["next"] = "Its tests are still running. get_deployment will have the outcome.";
  return json;
}

Result<Proposal> tested_proposal(const Call& call) {
  Proposal proposal = TRY(propose(call));
  if (proposal.untested.empty()) return proposal;
  return fail(ErrorCode::conflict,
              "Its suites, or what they test, have changed since they ran. Ask for it again.");
}

// Records the deployment, and makes the version live if it has passed.
Json conclude(const Call& call, Proposal proposal) {
  Json result = describe(
      call, record(call, proposal, proposal.passes() ? "live" : "failed", call.approval_id));
  audit(call, result);
  if (!proposal.passes()) return result;
  Item& item = proposal.item;
  item.live_version = proposal.version.number;
  call.store().items.save(item);
  call.store().suites.settle(item.id);
  if (member(item.fields, "active") == false)
    result["warning"] = fmt::format(
        "It is switched off in production. Call save_{} with active: true.", name_of(item.kind));
  return result;
}

Task<Result<Json>> deploy(const Call& call) {
  Proposal proposal = CO_TRY(tested_proposal(call));
  // Nobody is asked about a version that fails a gate, and another node may have mended that since.
  const bool is_allowed = call.caller.role == Role::admin || !call.approval_id.empty();
  if (proposal.passes() && !is_allowed)
    co_return fail(ErrorCode::conflict, "A gate changed while it was checked. Ask for it again.");
  if (proposal.passes() && !proposal.migrations.empty()) {
    const std::vector<MigrationPlan> plans = proposal.migrations;
    const Result<> outcome = co_await apply_migrations(call.server, Environment::production, plans);
    proposal = CO_TRY(tested_proposal(call));  // other tools have run meanwhile
    if (!proposal.migrations.empty()) proposal.gates.erase(proposal.gates.size() - 1);
    proposal.gates.push_back(migrations_gate(plans, outcome));
  }
  Transaction transaction = call.store().begin();
  Json result = conclude(call, std::move(proposal));
  transaction.commit();
  co_return result;
}

Review review(const Call& call) {
  const Proposal proposal = TRY(tested_proposal(call));
  if (!proposal.passes()) return std::nullopt;  // it will only be recorded as failed
  return describe_proposal(call, proposal);
}

Result<Json> on_deferred(const Call& call, const Approval& approval) {
  return describe(call, record(call, TRY(propose(call)), awaiting, approval.id));
}

Call continuing(Call call, const std::string& deployment_id) {
  call.arguments[tested_deployment_argument] = deployment_id;
  return call;
}

// The same call of the same token, if it has been tested and still waits for its approval.
std::optional<Call> waiting_twin(const Call& call, const Proposal& proposal) {
  for (const Deployment& earlier : call.store().deployments.of_item(proposal.item.id, awaiting)) {
    const Approval approval = call.store().approvals.find(earlier.approval_id).value();
    Call twin = continuing(call, earlier.id);
    if (approval.status == Approval::Status::pending &&
        earlier.tested_digest == proposal.tested_digest &&
        approval.request.at("tokenId") == call.caller.id &&
        approval.request.at("tool") == call.tool.name &&
        same_json(approval.request.at("arguments"), twin.arguments))
      return twin;
  }
  return std::nullopt;
}

Task<Result<Json>> go_on_after_tests(const Call& call, Proposal proposal,
                                     const std::vector<SuiteRun>& runs) {
  CO_TRY(call.item());
  std::ranges::move(test_gates(call.server, proposal, runs), std::back_inserter(proposal.gates));
  record(call, proposal, testing, "");
  if (!call.caller.id.empty() && !call.store().tokens.find(call.caller.id))
    co_return fail("The token that asked for it was revoked.");
  co_return co_await run_or_defer(call);
}

Task<> test_and_go_on(Call call, Proposal proposal, TestJob job,
                      std::shared_ptr<Result<Json>> answer) {
  const std::vector<SuiteRun> runs = co_await run_test_job(call.server, std::move(job));
  *answer = co_await go_on_after_tests(call, std::move(proposal), runs);
  std::optional<Deployment> deployment =
      call.store().deployments.find(text_member(call.arguments, tested_deployment_argument));
  if (!*answer && deployment) {
    deployment->status = "failed";
    deployment->gates.push_back(gate("unchanged", "failed", answer->error().message));
    call.store().deployments.save(*deployment);
  }
  co_await call.server.publish();
}

// The suites run before anyone is asked, so that the approver sees their results.
Task<Result<Json>> test_first(const Call& call) {
  const Item item = CO_TRY(call.item());
  const Needs needs = find_needs(call.server, item, CO_TRY(call.version_of(item)));
  co_await refresh_migrations(call.server, used_integrations(call.store(), item, needs));

  Jobs& jobs = call.server.jobs();
  Proposal proposal = CO_TRY(propose(call));
  for (const Deployment& other : call.store().deployments.of_item(proposal.item.id, testing)) {
    if (jobs.is_running(other.id))
      co_return fail(ErrorCode::conflict, "A deployment is already in progress: {}", other.id);
  }
  if (proposal.untested.empty()) co_return co_await run_or_defer(call);
  if (const std::optional<Call> twin = waiting_twin(call, proposal))
    co_return co_await run_or_defer(*twin);

  Transaction transaction = call.store().begin();
  const Deployment deployment = record(call, proposal, testing, "");
  TestJob job =
      CO_TRY(prepare_test_job(call, deployment.id, Environment::production, proposal.untested));
  transaction.commit();
  const auto answer = std::make_shared<Result<Json>>(describe(call, deployment));
  jobs.start(deployment.id, test_and_go_on(continuing(call, deployment.id), std::move(proposal),
                                           std::move(job), answer));
  co_await jobs.wait_for(deployment.id, limits::job_wait_default);
  co_return *answer;
}

Result<Json> get_deployment(const Call& call) {
  Store& store = call.store();
  std::optional<Deployment> deployment = store.deployments.find(call.text("deploymentId"));
  if (!deployment || !call.caller.sees(store.items.find(deployment->item_id).value().project_id))
    return not_found("Deployment");
  if (deployment->status == testing && !call.server.jobs().is_running(deployment->id)) {
    deployment->status = "failed";
    deployment->gates.push_back(
        gate("tests", "failed", "The server stopped before the tests had ended."));
  }
  Json result = describe(call, *deployment);
  if (deployment->status != awaiting) return result;

  Approval approval = store.approvals.find(deployment->approval_id).value();
  close_if_stale(call.server, approval);
  if (approval.status == Approval::Status::pending) return result;
  if (approval.status == Approval::Status::approved) {
    // Its migrations are running, or a crash cut them short.
    result["status"] = call.server.release_turn().is_taken() ? "pending" : "failed";
    return result;
  }
  result["status"] = "rejected";
  result["reason"] = fmt::format("The approval is {}.{}{}", approval.status_name(),
                                 approval.comment.empty() ? "" : " ", approval.comment);
  return result;
}

Tool deploying_tool(std::string name, std::string description) {
  return {.name = std::move(name),
          .description = std::move(description),
          .role = Role::creator,
          .effect = Tool::Effect::destroys,
          .arguments = {kind_argument(), required("id", shape::text()),
                        required("versionId", shape::text()),
                        optional("note", shape::text().at_most(2000))},
          .run_async = deploy,
          .lead_up = test_first,
          .review = review,
          .on_deferred = on_deferred,
          .is_release_step = true};
}

}  // namespace

std::vector<Tool> deployment_tools() {
  return {
      deploying_tool("promote_version",
                     "Put a version into production, if it passes the gates and its test suites. A "
                     "creator's call then waits for a person's approval."),
      deploying_tool("rollback_version",
                     "As promote_version, for a version older than the live one."),
      {.name = "get_deployment",
       .description = "The status of a promotion or a rollback.",
       .arguments = {required("deploymentId", shape::text())},
       .run = get_deployment},
  };
}

}  // namespace easel
