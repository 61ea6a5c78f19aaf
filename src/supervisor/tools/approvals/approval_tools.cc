#include "supervisor/tools/access/audit.h"
#include "supervisor/tools/approvals/changes.h"
#include "supervisor/tools/registry.h"
#include "supervisor/tools/runs/runs.h"

namespace easel {
namespace {

using Status = Approval::Status;

// What the gate's run runs, or the canvas that the change concerns. Null where there is none.
Json target_of(Store& store, const Approval& approval) {
  if (approval.is_gate())
    return {{"kind", approval.request.at("kind")}, {"name", approval.request.at("name")}};
  if (const std::optional<Item> item = store.items.find(text_member(approval.request, "itemId")))
    return {{"kind", name_of(item->kind)}, {"id", item->id}, {"name", item->name}};
  return nullptr;
}

std::string message_for(const Approval& approval, const Token& reader) {
  if (reader.role == Role::admin) return approval.message;
  const Json& request = approval.request;
  const std::string& unmasked = text_member(request, "unmaskedMessage");
  // Whoever gave a value for production knows it, but no other reader below admin may.
  const bool has_value = !unmasked.empty() || !text_member(request, "replaced").empty();
  const bool is_shown = has_value ? text_member(request, "tokenId") == reader.id
                                  : sees_values(reader, approval.environment);
  if (!is_shown) return "(Only an admin sees production's text.)";
  return unmasked.empty() ? approval.message : unmasked;
}

Json describe(Store& store, const Approval& approval, const Token& reader) {
  const bool shows_values = sees_values(reader, approval.environment);
  Json json = {{"id", approval.id},
               {"kind", approval.kind},
               {"message", message_for(approval, reader)},
               {"status", approval.status_name()},
               {"requestedBy", approval.requested_by},
               {"createdAt", to_iso(approval.created_at)},
               {"deadline", to_iso(approval.deadline)}};
  if (Json target = target_of(store, approval); !target.is_null())
    json["target"] = std::move(target);
  if (approval.is_gate()) {
    merge_members(json, {{"runId", approval.run_id},
                         {"key", approval.request.at("key")},
                         {"env", approval.environment},
                         {"editable", approval.is_editable()}});
  }
  if (const Json& evidence = member(approval.request, "evidence"); evidence.is_object())
    merge_members(json, evidence);
  if (!approval.decided_by.empty())
    merge_members(json, {{"decidedBy", approval.decided_by}, {"via", approval.via}});
  if (approval.status != Status::pending) json["decidedAt"] = to_iso(approval.decided_at);
  if (!approval.comment.empty()) json["comment"] = approval.comment;
  if (!approval.approved_text.empty() && shows_values) json["text"] = approval.approved_text;
  return json;
}

Result<Json> list_approvals(const Call& call) {
  close_stale_changes(call.server);
  const std::string project_id = TRY(call.project_scope());
  const std::string status = call.text("status") == "all" ? "" : call.text("status");
  Json rows = Json::array();
  for (const Approval& approval :
       call.store().approvals.page(status, project_id, call.text("runId"), call.page()))
    rows.push_back(describe(call.store(), approval, call.caller));
  return page_result(call.page(), std::move(rows));
}

Result<Approval> named_approval(const Call& call) {
  std::optional<Approval> approval = call.store().approvals.find(call.text("approvalId"));
  if (!approval || !call.caller.sees(approval->project_id)) return not_found("Approval");
  return std::move(*approval);
}

// The first answer wins: nothing else can come between this test and the save that follows it.
Result<> take_decision(const Call& call, Approval& approval) {
  if (approval.status != Status::pending) {
    const std::string how =
        approval.decided_by.empty() ? ". " + approval.comment : " by " + approval.decided_by + ".";
    return fail(ErrorCode::conflict, "This approval is already decided: {}{}",
                approval.status_name(), how);
  }
  const bool approves = call.text("decision") == "approve";
  if (approves && call.has("text") && !approval.is_editable())
    return invalid("text: only an editable gate takes another text");
  approval.close(approves ? Status::approved : Status::rejected, call.text("comment"));
  approval.decided_by = call.caller.name;
  approval.via = call.caller.id == telegram_caller_id ? "telegram" : call.text("via");
  if (approves) approval.approved_text = call.text("text");
  audit(call, {{"status", approval.status_name()}});
  log::info("{} {} approval {}.", call.caller.name, approval.status_name(), approval.id);
  return {};
}

Task<Result<Json>> decide_gate(const Call& call) {
  Coordinator& runs = call.server.runs();
  co_return co_await runs.committer().commit([&]() -> Result<Json> {
    Approval gate = TRY(named_approval(call));
    if (gate.status == Status::pending && wall_time() >= gate.deadline) gate.expire();
    TRY(take_decision(call, gate));
    runs.ledger().settle_gate(gate);
    return Json{{"status", gate.status_name()}};
  });
}

Task<Result<Json>> decide_change(const Call& call) {
  const ReleaseTurn::Permit turn = CO_TRY(co_await call.server.release_turn().acquire());
  Approval approval = CO_TRY(named_approval(call));
  close_if_stale(call.server, approval);
  // Commit first: a crash must not leave a change made that is still waiting to be approved.
  Transaction transaction = call.store().begin();
  approval = CO_TRY(named_approval(call));  // another node may have closed it meanwhile
  CO_TRY(take_decision(call, approval));
  save_change(call.server, approval);
  transaction.commit();
  Json result = {{"status", approval.status_name()}};
  if (approval.status != Status::approved) co_return result;

  Result<Json> applied = co_await apply_change(call.server, approval);
  co_await call.server.publish();
  if (!applied)
    co_return fail(applied.error().code, "It was approved, but the change failed: {}",
                   applied.error().with_cause());
  result["result"] = std::move(*applied);
  co_return result;
}

Task<Result<Json>> decide_approval(const Call& call) {
  const auto decide = CO_TRY(named_approval(call)).is_gate() ? decide_gate : decide_change;
  co_return co_await decide(call);
}

}  // namespace

std::vector<Tool> approval_tools() {
  std::vector<std::string> statuses(Approval::status_names.begin(), Approval::status_names.end());
  statuses.emplace_back("all");
  return {
      {.name = "list_approvals",
       .description = "List the gates and changes that wait for a person's decision, newest first.",
       .arguments = {optional("status", shape::choice(statuses)).defaults_to("pending"),
                     optional("runId", shape::text()), project_argument(), page_argument()},
       .run = list_approvals},
      {.name = "decide_approval",
       .description = "Approve or reject. Only a person with an admin token may.",
       .role = Role::admin,
       .effect = Tool::Effect::runs,
       .arguments =
           {required("approvalId", shape::text()),
            required("decision", shape::choice({"approve", "reject"})),
            optional("comment", shape::text().at_most(2000)),
            optional("text", shape::text().between(1, limits::gate_message_bytes_max),
                     "Replaces an editable gate's text."),
            optional("via", shape::choice({"api", "terminal", "web"})).defaults_to("api").hidden()},
       .run_async = decide_approval},
  };
}

}  // namespace easel
