#include "supervisor/tools/approvals/changes.h"

#include "base/id.h"
#include "supervisor/tools/access/audit.h"
#include "supervisor/tools/calling.h"

namespace easel {
namespace {

Result<ToolCall> stored_call(Store& store, const Approval& approval) {
  const Tool* tool = find_tool(approval.change.tool);
  if (tool == nullptr) return unknown_tool(approval.change.tool);
  std::optional<Token> caller = store.tokens.find(approval.change.token_id);
  if (!caller) return fail("The token that asked for it was revoked.");
  return ToolCall(*tool, std::move(*caller), approval.change.arguments, approval.id);
}

Result<> check_is_as_shown(const Approval& approval, const std::optional<Change>& change) {
  if (!change || change->message != approval.message ||
      !same_json(change->evidence, approval.change.evidence))
    return fail("What it showed has changed since it was asked for.");
  if (change->replaced != approval.change.replaced)
    return fail("Production's value has changed since it was asked for.");
  return {};
}

Result<> check_still_true(Session& session, const Approval& approval) {
  const Call call(TRY(stored_call(session.store(), approval)), session);
  return check_is_as_shown(approval, TRY(call.tool.review(call)));
}

Result<Approval> open_approval(const Call& call, const Change& change) {
  const ChangeRequest request{.tool = call.tool.name,
                              .arguments = call.arguments(),
                              .token_id = call.caller.id,
                              .replaced = change.replaced,
                              .item_id = change.item_id,
                              .evidence = change.evidence,
                              .unmasked_message = change.unmasked_message};

  std::vector<Approval> pending = call.store().approvals.pending_changes();
  // An agent that asks again must not make the person answer twice.
  for (Approval& earlier : pending) {
    if (earlier.message == change.message && wall_time() < earlier.deadline &&
        same_json(json_of(earlier.change), json_of(request)))
      return earlier;
  }

  if (pending.size() >= limits::pending_approvals_max) {
    TRY(close_stale_changes(call.session));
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
                    .change = request,
                    .requested_by = call.caller.name,
                    .created_at = wall_time(),
                    .deadline = wall_time() + limits::approval_wait_max};
  save_change(call.session, approval);
  log::info("{} asks for approval {}: {}", call.caller.name, approval.id,
            shorten(split_once(change.message, '\n').first, limits::log_line_chars_max));
  return approval;
}

}  // namespace

Result<Json> defer_change(const Call& call, const Change& change) {
  if (call.tool.run) {
    const Transaction rehearsal = call.store().begin(Intent::editing);  // never committed
    TRY(call.tool.run(call));
  }
  const Approval approval = TRY(open_approval(call, change));
  Json result = {{"status", "awaiting_approval"}, {"approvalId", approval.id}};
  if (call.tool.on_deferred) merge_members(result, TRY(call.tool.on_deferred(call, approval)));
  result["next"] =
      fmt::format("Ask a person with an admin token to run: easel call decide_approval '{}'",
                  to_text({{"approvalId", approval.id}, {"decision", "approve"}}));

  audit(call, result);
  return result;
}

void save_change(Session& session, const Approval& approval) {
  session.store().approvals.save(approval);
  session.publish(approval.project_id, ServerEvent::of(approval));
}

Result<> close_if_stale(Session& session, Approval& approval) {
  if (approval.status != Approval::Status::pending) return {};
  const bool is_overdue = wall_time() >= approval.deadline;
  const Result<> checked = is_overdue ? Result<>() : check_still_true(session, approval);
  if (!is_overdue && checked) return {};

  // A read may have seen half of another call's work, so only an edit closes it.
  TRY(session.need_edit_lock());
  if (is_overdue) {
    approval.expire();
  } else {
    approval.close(Approval::Status::lapsed, checked.error().message);
  }
  save_change(session, approval);
  return {};
}

Result<> close_stale_changes(Session& session) {
  for (Approval& approval : session.store().approvals.pending_changes())
    TRY(close_if_stale(session, approval));
  return {};
}

Result<> check_is_allowed(const Call& call, const std::optional<Change>& change) {
  if (!change || call.caller.role == Role::admin) return {};
  if (call.approval_id.empty())
    return fail(ErrorCode::conflict, "This would now change production. Ask for it again.");
  const Result<> checked =
      check_is_as_shown(call.store().approvals.find(call.approval_id).value(), change);
  return checked ? checked : fail(ErrorCode::conflict, "{}", checked.error().message);
}

Task<Result<Json>> apply_change(const Services& services, Approval approval) {
  ToolCall stored = CO_TRY(co_await services.sessions.read(
      [approval](Session& session) { return stored_call(session.store(), approval); }));
  const AsyncCall call(std::move(stored), services);
  if (call.tool.run_async) co_return co_await perform_async(call);

  co_return co_await call.edit([approval](const Call& job) -> Result<Json> {
    // Another edit may have come since the decision was committed.
    TRY(check_still_true(job.session, approval));
    return perform(job);
  });
}

}  // namespace easel
