#include "store/approvals.h"

#include "base/text.h"

namespace easel {

Approval Approvals::read(const Row& row) const {
  return {row.text("id"),
          row.text("project_id"),
          row.text("kind"),
          parse_enum<Approval::Status>(Approval::status_names, row.text("status")).value(),
          row.text("message"),
          unseal(row.text("sealed_request"), row.text("id")),
          row.text("requested_by"),
          row.time("created_at"),
          row.time("deadline"),
          row.text("decided_by"),
          row.time("decided_at"),
          row.text("via"),
          row.text("comment")};
}

void Approvals::save(const Approval& approval) {
  database_.save("approvals", {{"id", approval.id},
                               {"project_id", approval.project_id},
                               {"kind", approval.kind},
                               {"status", approval.status_name()},
                               {"message", approval.message},
                               {"sealed_request", seal(approval.request, approval.id)},
                               {"requested_by", approval.requested_by},
                               {"created_at", approval.created_at},
                               {"deadline", approval.deadline},
                               {"decided_by", approval.decided_by},
                               {"decided_at", approval.decided_at},
                               {"via", approval.via},
                               {"comment", approval.comment}});
}

std::optional<Approval> Approvals::find(const std::string& id) {
  return database_.first(std::bind_front(&Approvals::read, this),
                         "SELECT * FROM approvals WHERE id = ?", {id});
}

std::vector<Approval> Approvals::pending_changes() {
  return database_.all(
      std::bind_front(&Approvals::read, this),
      "SELECT * FROM approvals WHERE status = 'pending' AND kind = 'change' ORDER BY created_at");
}

std::vector<Approval> Approvals::page(std::string_view status, const std::string& project_id,
                                      PageRequest page) {
  return database_.all(std::bind_front(&Approvals::read, this),
                       "SELECT * FROM approvals WHERE ? IN ('', status) AND ? IN ('', project_id) "
                       "ORDER BY created_at DESC, id DESC LIMIT ? OFFSET ?",
                       {status, project_id, page.limit(), page.offset()});
}

}  // namespace easel
