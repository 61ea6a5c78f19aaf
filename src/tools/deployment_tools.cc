#include "base/id.h"
#include "tools/changes.h"
#include "tools/gates.h"
#include "tools/items.h"
#include "tools/references.h"

namespace easel {
namespace {

constexpr const char* awaiting = "awaiting_approval";

// What a call of promote_version or rollback_version asks for.
struct Proposal {
  bool passes() const { return failed_gates(gates).empty(); }

  bool is_rollback;
  Item item;
  Version version;
  Json gates;
  std::vector<MigrationPlan> migrations;
};

Result<Proposal> propose(const Call& call) {
  const bool is_rollback = call.tool.name == "rollback_version";
  const Item item = TRY(call.item());
  const Version version = TRY(call.version_of(item));
  if (version.number == item.live_version)
    return fail(ErrorCode::conflict, "v{} is already live in production", version.number);
  if (is_rollback && version.number > item.live_version) {
    return fail(
        ErrorCode::conflict,
        "A rollback needs a version older than the live one, and {}. Use promote_version.",
        item.is_promoted() ? fmt::format("v{} is live", item.live_version) : "none is live");
  }
  const Needs needs = find_needs(call.server, item, version);
  Proposal proposal{is_rollback, item, version, run_gates(call.server, item, version, needs)};
  // Going back to older code is no moment for newer tables.
  if (!is_rollback) proposal.migrations = pending_migrations(call.store(), item, needs);
  if (!proposal.migrations.empty()) proposal.gates.push_back(migrations_gate(proposal.migrations));
  return proposal;
}

// A deployment that waited for approval keeps its id.
Deployment record(const Call& call, const Proposal& proposal, const char* status,
                  const std::string& approval_id) {
  Deployment deployment =
      call.store()
          .deployments.find_by_approval(approval_id)
          .value_or(Deployment{
              .id = new_id(),
              .item_id = proposal.item.id,
              .action = proposal.is_rollback ? "rollback" : "promote",
              .version_number = proposal.version.number,
              .description = call.has("note") ? call.text("note") : proposal.version.title,
              .approval_id = approval_id,
              .created_at = wall_time()});
  deployment.status = status;
  deployment.gates = proposal.gates;
  call.store().deployments.save(deployment);
  return deployment;
}

Json describe(const Deployment& deployment) {
  Json json = {{"deploymentId", deployment.id},
               {"action", deployment.action},
               {"status", deployment.status},
               {"versionNumber", deployment.version_number},
               {"description", deployment.description},
               {"gates", deployment.gates},
               {"createdAt", to_iso(deployment.created_at)}};
  if (!deployment.approval_id.empty()) json["approvalId"] = deployment.approval_id;
  if (deployment.status == "failed") json["failed"] = failed_gates(deployment.gates);
  return json;
}

// Records the deployment, and makes the version live if it has passed.
Result<Json> conclude(const Call& call, Proposal proposal) {
  Json result =
      describe(record(call, proposal, proposal.passes() ? "live" : "failed", call.approval_id));
  if (!proposal.passes()) return result;

  Item& item = proposal.item;
  item.live_version = proposal.version.number;
  call.store().items.save(item);
  if (member(item.fields, "active") == false) {
    result["warning"] = fmt::format(
        "It is switched off in production. Call save_{} with active: true.", name_of(item.kind));
  }
  return result;
}

Task<Result<Json>> deploy(const Call& call) {
  Proposal proposal = CO_TRY(propose(call));
  if (proposal.passes() && !proposal.migrations.empty()) {
    const std::vector<MigrationPlan> plans = proposal.migrations;
    const Result<> outcome = co_await apply_migrations(call.server, Environment::production, plans);
    proposal = CO_TRY(propose(call));  // other tools have run meanwhile
    if (!proposal.migrations.empty()) proposal.gates.erase(proposal.gates.size() - 1);
    proposal.gates.push_back(migrations_gate(plans, outcome));
  }
  Transaction transaction = call.store().begin();
  Result<Json> result = conclude(call, std::move(proposal));
  transaction.commit();
  co_return result;
}

// A custom block is not pinned, so promoting one changes all that use it.
std::string affected_text(Store& store, const Item& item) {
  if (item.kind != Kind::custom_block) return "";
  std::vector<std::string> users;
  for (const Reference& reference : find_references(
           store, item.project_id, [&](const Block& block) { return block.type == item.name; })) {
    if (reference.is_in_production) users.push_back(mention(reference.user));
  }
  return users.empty() ? "" : fmt::format(" That changes {}.", join(users, ", "));
}

std::string migrations_text(const std::vector<MigrationPlan>& plans) {
  std::string text;
  for (const auto& [integration, migrations] : plans) {
    for (const Migration& migration : migrations) {
      if (migration.is_in_production) continue;
      // Indented, so that no line of the SQL can pass for one of the server's.
      text += fmt::format("\n\nIt first runs the migration {} on {}:\n    {}",
                          to_text(migration.name), to_text(integration.name),
                          replace_all(script_for(integration, migration), "\n", "\n    "));
    }
  }
  return text;
}

Review review(const Call& call) {
  const Proposal proposal = TRY(propose(call));
  if (!proposal.passes()) return std::nullopt;  // it will only be recorded as failed
  const auto& [is_rollback, item, version, gates, migrations] = proposal;
  std::string message =
      fmt::format("{} the {}", is_rollback ? "Roll back" : "Promote", mention(item));
  if (item.kind == Kind::route) message += fmt::format(" ({})", method_and_path(version.settings));
  message += fmt::format(" to v{}, {}. ", version.number, to_text(version.title));
  message += item.is_promoted() ? fmt::format("It replaces v{} in production.", item.live_version)
                                : "It is new in production.";
  message += affected_text(call.store(), item);
  Outline outline;
  outline.add(call.store().canvas_of(version));
  const std::string host_block =
      call.server.checker().call_graph(item.project_id).host_block_behind(outline);
  if (!host_block.empty())
    message += fmt::format(" It acts as the server's user, through {}.", host_block);
  if (call.has("note")) message += fmt::format(" Note: {}", to_text(call["note"]));
  return change_to(item, message + migrations_text(migrations));
}

Result<Json> on_deferred(const Call& call, const Approval& approval) {
  return describe(record(call, TRY(propose(call)), awaiting, approval.id));
}

Result<Json> get_deployment(const Call& call) {
  Store& store = call.store();
  const std::optional<Deployment> deployment = store.deployments.find(call.text("deploymentId"));
  if (!deployment || !call.caller.sees(store.items.find(deployment->item_id).value().project_id))
    return not_found("Deployment");
  Json result = describe(*deployment);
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
          .review = review,
          .on_deferred = on_deferred,
          .is_release_step = true};
}

}  // namespace

std::vector<Tool> deployment_tools() {
  return {
      deploying_tool("promote_version",
                     "Put a version into production, if it passes the gates. A creator's call "
                     "waits for a person's approval."),
      deploying_tool("rollback_version",
                     "As promote_version, for a version older than the live one."),
      {.name = "get_deployment",
       .description = "The status of a promotion or a rollback.",
       .arguments = {required("deploymentId", shape::text())},
       .run = get_deployment},
  };
}

}  // namespace easel
