#include "supervisor/tools/approvals/changes.h"

#include "base/id.h"
#include "supervisor/tools/access/audit.h"
#include "supervisor/tools/registry.h"

namespace easel {
namespace {

Result<Call> stored_call(Supervisor& server, const Approval& approval) {
  const Tool* tool = find_tool(text_member(approval.request, "tool"));
  if (tool == nullptr) return unknown_tool(text_member(approval.request, "tool"));
  std::optional<Token> caller =
      server.store().tokens.find(text_member(approval.request, "tokenId"));
  if (!caller) return fail("The token that asked for it was revoked.");
  return Call{server, *tool, std::move(*caller), approval.request.at("arguments"), approval.id};
}

Result<> check_still_true(Supervisor& server, const Approval& approval) {
  const Call call = TRY(stored_call(server, approval));
  const std::optional<Change> change = TRY(call.tool.review(call));
  if (!change || change->message != approval.message ||
      !same_json(change->evidence, member(approval.request, "evidence")))
    return fail("What it showed has changed since it was asked for.");
  if (change->replaced != text_member(approval.request, "replaced"))
    return fail("Production's value has changed since it was asked for.");
  return {};
}

Result<Approval> open_approval(const Call& call, const Change& change) {
  Json request = {{"tool", call.tool.name},    {"arguments", call.arguments},
                  {"tokenId", call.caller.id}, {"replaced", change.replaced},
                  {"itemId", change.item_id},  {"evidence", change.evidence}};
  if (!change.unmasked_message.empty()) request["unmaskedMessage"] = change.unmasked_message;
  std::vector<Approval> pending = call.store().approvals.pending_changes();
  // An agent that asks again must not make the person answer twice.
  for (Approval& earlier : pending) {
    if (same_json(earlier.request, request) && earlier.message == change.message &&
        wall_time() < earlier.deadline)
      return earlier;
  }
  if (pending.size() >= limits::pending_approvals_max) {
    close_stale_changes(call.server);
    if (call.store().approvals.pending_changes().size() >= limits::pending_approvals_max) {
      return fail(ErrorCode::conflict,
                  "{} changes are waiting for approval already (pending_approvals_max).",
                  limits::pending_approvals_max);
    }
  }
  Approval approval{.id = new_id(),
                    .project_id = change.project_id,
                    .kind = "change",
                    .message = change.message,
                    .request = request,
                    .requested_by = call.caller.name,
                    .created_at = wall_time(),
                    .deadline = wall_time() + limits::approval_wait_max};
  save_change(call.server, approval);
  log::info("{} asks for approval {}: {}", call.caller.name, approval.id,
            shorten(split_once(change.message, '\n').first, limits::log_line_chars_max));
  return approval;
}

}  // namespace

Result<Json> defer_change(const Call& call, const Change& change) {
  Transaction transaction = call.store().begin();
  if (call.tool.run) {
    const Transaction rehearsal = call.store().begin();  // never committed
    TRY(call.tool.run(call));
  }
  const Approval approval = TRY(open_approval(call, change));
  Json result = {{"status", "awaiting_approval"}, {"approvalId", approval.id}};
  if (call.tool.on_deferred) merge_members(result, TRY(call.tool.on_deferred(call, approval)));
  result["next"] =
      fmt::format("Ask a person with an admin token to run: easel call decide_approval '{}'",
                  to_text({{"approvalId", approval.id}, {"decision", "approve"}}));
  call.is_audited = false;  // the rehearsal does not count
  audit(call, result);
  transaction.commit();
  return result;
}

void save_change(Supervisor& server, const Approval& approval) {
  server.store().approvals.save(approval);
  server.store().after_commit(
      [&server, project = approval.project_id, event = approval.to_event()] {
        server.runs().events().publish(project, event);
      });
}

void close_if_stale(Supervisor& server, Approval& approval) {
  if (approval.status != Approval::Status::pending) return;
  if (wall_time() >= approval.deadline) {
    approval.expire();
  } else if (const Result<> checked = check_still_true(server, approval); !checked) {
    approval.close(Approval::Status::lapsed, checked.error().message);
  } else {
    return;
  }
  Transaction transaction = server.store().begin();
  // It may be stale because another node has just approved and applied it.
  const Approval stored = server.store().approvals.find(approval.id).value();
  if (stored.status == Approval::Status::pending) {
    save_change(server, approval);
  } else {
    approval = stored;
  }
  transaction.commit();
}

void close_stale_changes(Supervisor& server) {
  for (Approval& approval : server.store().approvals.pending_changes())
    close_if_stale(server, approval);
}

Task<Result<Json>> apply_change(Supervisor& server, Approval approval) {
  const Call call = CO_TRY(stored_call(server, approval));
  co_return co_await perform(call);
}

}  // namespace easel
