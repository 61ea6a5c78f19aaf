#include "tools/changes.h"

namespace easel {
namespace {

using Status = Approval::Status;

Json describe(const Approval& approval) {
  Json json = {{"id", approval.id},
               {"kind", approval.kind},
               {"message", approval.message},
               {"status", approval.status_name()},
               {"requestedBy", approval.requested_by},
               {"createdAt", to_iso(approval.created_at)},
               {"deadline", to_iso(approval.deadline)}};
  if (!approval.decided_by.empty()) {
    merge_members(json, {{"decidedBy", approval.decided_by},
                         {"decidedAt", to_iso(approval.decided_at)},
                         {"via", approval.via}});
  }
  if (!approval.comment.empty()) json["comment"] = approval.comment;
  return json;
}

Result<Json> list_approvals(const Call& call) {
  close_stale_changes(call.server);
  const std::string project_id =
      call.has("projectId") ? TRY(call.project()).id : call.caller.project_id;
  const std::string status = call.text("status") == "all" ? "" : call.text("status");
  Json rows = Json::array();
  for (const Approval& approval : call.store().approvals.page(status, project_id, call.page()))
    rows.push_back(describe(approval));
  return page_result(call.page(), std::move(rows));
}

Result<Approval> record_decision(const Call& call) {
  std::optional<Approval> approval = call.store().approvals.find(call.text("approvalId"));
  if (!approval || !call.caller.sees(approval->project_id)) return not_found("Approval");
  close_if_stale(call.server, *approval);
  if (approval->status != Status::pending) {
    const std::string how = approval->decided_by.empty() ? ". " + approval->comment
                                                         : " by " + approval->decided_by + ".";
    return fail(ErrorCode::conflict, "This approval is already decided: {}{}",
                approval->status_name(), how);
  }
  approval->status = call.text("decision") == "approve" ? Status::approved : Status::rejected;
  approval->decided_by = call.caller.name;
  approval->decided_at = wall_time();
  approval->via = "api";
  approval->comment = call.text("comment");
  call.store().approvals.save(*approval);
  return std::move(*approval);
}

Task<Result<Json>> decide_approval(const Call& call) {
  // Commit first: a crash must not leave a change made that is still waiting to be approved.
  const Approval approval = CO_TRY(record_decision(call));
  log::info("{} {} approval {}.", call.caller.name, approval.status_name(), approval.id);
  Json result = {{"status", approval.status_name()}};
  if (approval.status != Status::approved) co_return result;
  Result<Json> applied = co_await apply_change(call.server, approval);
  if (!applied)
    co_return fail(applied.error().code, "It was approved, but the change failed: {}",
                   applied.error().with_cause());
  result["result"] = std::move(*applied);
  co_return result;
}

}  // namespace

std::vector<Tool> approval_tools() {
  std::vector<std::string> statuses(Approval::status_names.begin(), Approval::status_names.end());
  statuses.emplace_back("all");
  return {
      {.name = "list_approvals",
       .description = "List what waits for a person's decision, newest first.",
       .arguments = {optional("status", shape::choice(statuses)).defaults_to("pending"),
                     project_argument(), page_argument()},
       .run = list_approvals},
      {.name = "decide_approval",
       .description = "Approve or reject. Only a person with an admin token may.",
       .role = Role::admin,
       .effect = Tool::Effect::destroys,
       .arguments = {required("approvalId", shape::text()),
                     required("decision", shape::choice({"approve", "reject"})),
                     optional("comment", shape::text().at_most(2000))},
       .run_async = decide_approval,
       .is_release_step = true},
  };
}

}  // namespace easel
