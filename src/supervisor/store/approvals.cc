#include "supervisor/store/approvals.h"

#include "base/json_struct.h"
#include "base/text.h"

namespace easel {

void Approval::close(Status outcome, std::string why) {
  status = outcome;
  comment = std::move(why);
  decided_at = wall_time();
}

Approval Approvals::read(const Row& row) const {
  const Json request = unseal(row.text("sealed_request"), row.text("id"));
  return {row.text("id"),
          row.text("project_id"),
          row.text("kind"),
          parse_enum<Approval::Status>(Approval::status_names, row.text("status")).value(),
          row.text("message"),
          json_to<GateRequest>(request),
          json_to<ChangeRequest>(request),
          row.text("requested_by"),
          row.time("created_at"),
          row.time("deadline"),
          row.text("decided_by"),
          row.time("decided_at"),
          row.text("via"),
          row.text("comment"),
          row.text("environment"),
          row.text("run_id"),
          row.text("step"),
          row.text("approved_text")};
}

void Approvals::save(const Approval& approval) {
  const Json request = approval.is_gate() ? json_of(approval.gate) : json_of(approval.change);
  database_.save("approvals", {{"id", approval.id},
                               {"project_id", approval.project_id},
                               {"kind", approval.kind},
                               {"status", approval.status_name()},
                               {"message", approval.message},
                               {"sealed_request", seal(request, approval.id)},
                               {"requested_by", approval.requested_by},
                               {"created_at", approval.created_at},
                               {"deadline", approval.deadline},
                               {"decided_by", approval.decided_by},
                               {"decided_at", approval.decided_at},
                               {"via", approval.via},
                               {"comment", approval.comment},
                               {"environment", approval.environment},
                               {"run_id", approval.run_id},
                               {"step", indexable(approval.step)},
                               {"approved_text", approval.approved_text}});
}

std::optional<Approval> Approvals::find(const std::string& id) {
  return database_.first(std::bind_front(&Approvals::read, this),
                         "SELECT * FROM approvals WHERE id = ?", {id});
}

std::int64_t Approvals::count_pending() {
  return database_.number("SELECT COUNT(*) FROM approvals WHERE status = 'pending'");
}

std::vector<Approval> Approvals::pending_changes() {
  return database_.all(
      std::bind_front(&Approvals::read, this),
      "SELECT * FROM approvals WHERE status = 'pending' AND kind = 'change' ORDER BY created_at");
}

std::optional<Approval> Approvals::find_gate(const std::string& run_id, const std::string& step) {
  return database_.first(std::bind_front(&Approvals::read, this),
                         "SELECT * FROM approvals WHERE run_id = ? AND step = ?",
                         {run_id, indexable(step)});
}

std::vector<std::pair<std::string, std::string>> Approvals::answered_on_node(
    const std::string& node, Timestamp since) {
  return database_.all([](const Row& row) { return std::pair(row.text("run_id"), row.text("id")); },
                       "SELECT run_id, approvals.id FROM approvals JOIN runs ON runs.id = run_id "
                       "WHERE node = ? AND node <> '' AND decided_at >= ?",
                       {node, since});
}

std::vector<Approval> Approvals::pending_gates(const std::string& run_id) {
  return database_.all(std::bind_front(&Approvals::read, this),
                       "SELECT * FROM approvals WHERE run_id = ? AND status = 'pending'", {run_id});
}

std::optional<Approval> Approvals::most_urgent_gate() {
  return database_.first(std::bind_front(&Approvals::read, this),
                         "SELECT * FROM approvals WHERE status = 'pending' AND kind = 'gate' ORDER "
                         "BY deadline LIMIT 1");
}

std::size_t Approvals::prune_changes(Timestamp time, std::size_t count) {
  // The test of `created_at` is there only so that its index is used.
  const std::string sql =
      "DELETE FROM approvals WHERE id IN (SELECT id FROM approvals AS old "
      "WHERE created_at < ? AND decided_at < ? AND kind = 'change' AND status <> 'pending' "
      "AND NOT EXISTS (SELECT 1 FROM deployments WHERE approval_id = old.id "
      "AND deployments.status = 'awaiting_approval') LIMIT ?) RETURNING id";
  return database_.query(sql, {time, time, count}).size();
}

std::vector<Approval> Approvals::page(std::string_view status, const std::string& project_id,
                                      const std::string& run_id, PageRequest page) {
  return database_.all(std::bind_front(&Approvals::read, this),
                       "SELECT * FROM approvals WHERE ? IN ('', status, CASE WHEN status = "
                       "'pending' THEN '' ELSE 'settled' END) AND ? IN ('', project_id) "
                       "AND ? IN ('', run_id) "
                       "ORDER BY created_at DESC, id DESC LIMIT ? OFFSET ?",
                       {status, project_id, run_id, page.limit(), page.offset()});
}

}  // namespace easel
