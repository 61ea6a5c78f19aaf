#include "supervisor/tools/releases/deployments.h"

#include <algorithm>
#include <variant>

#include "base/id.h"
#include "base/log.h"
#include "supervisor/tools/access/audit.h"
#include "supervisor/tools/approvals/changes.h"
#include "supervisor/tools/calling.h"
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

// A database's error can quote the row that a migration tripped over.
void hide_database_errors(std::vector<GateOutcome>& gates) {
  for (GateOutcome& outcome : gates) {
    if (outcome.gate == "migrations" && outcome.has_failed())
      outcome.message = "A migration failed in production. An admin sees the database's error.";
  }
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

ToolCall continuing(const ToolCall& call, const std::string& deployment_id) {
  Json arguments = call.arguments();
  arguments[tested_deployment_argument] = deployment_id;
  return {call.tool, call.caller, std::move(arguments)};
}

// The id of the deployment for the same call of the same token, if that has been tested and still
// waits for its approval. Otherwise "".
std::string find_waiting_duplicate(const Call& call, const Proposal& proposal) {
  for (const Deployment& earlier : call.store().deployments.of_item(proposal.item.id, awaiting)) {
    const Approval approval = call.store().approvals.find(earlier.approval_id).value();
    const ChangeRequest& asked = approval.change;
    if (approval.status == Approval::Status::pending &&
        earlier.tested_digest == proposal.tested_digest && asked.token_id == call.caller.id &&
        asked.tool == call.tool.name &&
        same_json(asked.arguments, continuing(call, earlier.id).arguments()))
      return earlier.id;
  }
  return "";
}

Result<> check_none_in_progress(Store& store, const Item& item) {
  for (const Deployment& other : store.deployments.of_item(item.id, testing)) {
    if (BackgroundJobs::is_running(store, other.id))
      return fail(ErrorCode::conflict, "A deployment is already in progress: {}", other.id);
  }
  return {};
}

Result<std::vector<IntegrationRecord>> integrations_of_version(const Call& call) {
  const Item item = TRY(call.item());
  return used_integrations(call.store(), item,
                           find_needs(call.session, item, TRY(call.version_of(item))));
}

struct TestPlan {
  Proposal proposal;
  std::string duplicate_id;
};

Result<TestPlan> plan_tests(const Call& call) {
  TestPlan plan{TRY(propose(call))};
  TRY(check_none_in_progress(call.store(), plan.proposal.item));
  if (!plan.proposal.untested.empty())
    plan.duplicate_id = find_waiting_duplicate(call, plan.proposal);
  return plan;
}

struct StartedTests {
  TestJob job;
  Json deployment;
};

Result<StartedTests> record_start_of_tests(const Call& call, const Proposal& proposal) {
  TRY(check_none_in_progress(call.store(), TRY(call.item())));
  const std::string& id = text_member(call.arguments(), tested_deployment_argument);
  TestJob job = TRY(prepare_test_job(call, id, Environment::production, proposal.untested));
  return StartedTests{std::move(job), describe(call, record(call, proposal, testing, ""))};
}

Result<> record_tests(const Call& call, Proposal proposal, const std::vector<SuiteRun>& runs) {
  TRY(call.item());
  std::ranges::move(test_gates(call.session, proposal, runs), std::back_inserter(proposal.gates));
  record(call, proposal, testing, "");
  return {};
}

Result<> check_token_is_valid(const Call& call) {
  if (call.caller.id.empty() || call.store().tokens.find(call.caller.id)) return {};
  return fail("The token that asked for it was revoked.");
}

void record_failure(const Call& call, const std::string& reason) {
  Deployments& deployments = call.store().deployments;
  std::optional<Deployment> deployment =
      deployments.find(text_member(call.arguments(), tested_deployment_argument));
  if (!deployment) return;
  deployment->status = "failed";
  deployment->gates.push_back({"unchanged", GateStatus::failed, reason});
  deployments.save(*deployment);
}

Task<Result<Json>> test_and_deploy(const AsyncCall& call, Proposal proposal, TestJob tests) {
  const std::vector<SuiteRun> runs = CO_TRY(co_await run_test_job(call.services, std::move(tests)));
  CO_TRY(co_await call.edit(
      [proposal, runs](const Call& job) { return record_tests(job, proposal, runs); }));
  CO_TRY(co_await call.read(check_token_is_valid));
  co_return co_await run_or_defer(call);
}

// It goes on after the call has been answered, so it owns all that it uses.
Task<> deploy_in_background(AsyncCall call, Proposal proposal, TestJob tests,
                            std::shared_ptr<Result<Json>> answer) {
  *answer = co_await test_and_deploy(call, std::move(proposal), std::move(tests));
  Result<> stored;
  if (!*answer)
    stored = co_await call.edit(
        [reason = answer->error().message](const Call& job) { record_failure(job, reason); });
  if (stored) stored = co_await call.services.publisher.publish();
  if (!stored) log::error("A deployment could not be ended. {}", stored.error().message);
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
  return describe(call, record(call, TRY(propose(call)), awaiting, approval.id));
}

// The suites run before anyone is asked, so that the approver sees their results.
Task<Result<Json>> test_first(const AsyncCall& call) {
  const Services& services = call.services;
  auto integrations = CO_TRY(co_await call.read(integrations_of_version));
  CO_TRY(co_await refresh_migrations(services, std::move(integrations)));

  TestPlan plan = CO_TRY(co_await call.read(plan_tests));
  if (plan.proposal.untested.empty()) co_return co_await run_or_defer(call);
  const bool is_duplicate = !plan.duplicate_id.empty();
  const std::string id = is_duplicate ? plan.duplicate_id : new_id();
  const AsyncCall continued(continuing(call, id), services);
  if (is_duplicate) co_return co_await run_or_defer(continued);

  NamedLocks::Held reservation = CO_TRY(co_await services.jobs.reserve(id));
  StartedTests started =
      CO_TRY(co_await continued.edit([proposal = plan.proposal](const Call& job) {
        return record_start_of_tests(job, proposal);
      }));
  const auto answer = std::make_shared<Result<Json>>(std::move(started.deployment));
  co_await services.jobs.start(
      std::move(reservation),
      deploy_in_background(continued, std::move(plan.proposal), std::move(started.job), answer),
      limits::job_wait_default);
  co_return *answer;
}

Result<Json> get_deployment(const Call& call) {
  Store& store = call.store();
  std::optional<Deployment> deployment = store.deployments.find(call.text("deploymentId"));
  if (!deployment || !call.caller.sees(store.items.find(deployment->item_id).value().project_id))
    return not_found("Deployment");
  if (deployment->status == testing && !BackgroundJobs::is_running(store, deployment->id)) {
    deployment->status = "failed";
    deployment->gates.push_back(
        {"tests", GateStatus::failed, "The server stopped before the tests had ended."});
  }
  Json result = describe(call, *deployment);
  if (deployment->status != awaiting) return result;

  Approval approval = store.approvals.find(deployment->approval_id).value();
  close_if_stale(call.session, approval);
  if (approval.status == Approval::Status::pending) return result;
  if (approval.status == Approval::Status::approved) {
    // Its migrations are running, or a crash cut them short.
    result["status"] = ReleaseLock::is_taken(store) ? "pending" : "failed";
    return result;
  }
  result["status"] = "rejected";
  result["reason"] = fmt::format("The approval is {}.{}{}", approval.status_name(),
                                 approval.comment.empty() ? "" : " ", approval.comment);
  return result;
}

}  // namespace easel
