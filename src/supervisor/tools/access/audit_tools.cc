#include "supervisor/tools/tool.h"

namespace easel {
namespace {

Result<Json> list_audit(const Call& call) {
  const AuditFilter filter{.project_id = TRY(call.project_scope()),
                           .actor = call.text("actor"),
                           .action = call.text("action"),
                           .target_id = call.text("targetId"),
                           .hidden_kind = call.caller.role == Role::admin ? "" : "token"};
  Json rows = Json::array();
  for (const AuditEntry& entry : call.store().audit.page(filter, call.page())) {
    rows.push_back(
        {{"at", to_iso(entry.at)},
         {"actor", entry.actor},
         {"action", entry.action},
         {"target",
          {{"kind", entry.target.kind}, {"id", entry.target.id}, {"name", entry.target.name}}},
         {"detail", entry.detail}});
  }
  return page_result(call.page(), std::move(rows));
}

}  // namespace

std::vector<Tool> audit_tools() {
  return {{.name = "list_audit",
           .description = "Who changed, ran or decided what, newest first.",
           .arguments = {project_argument(), optional("actor", shape::text(), "A token's name."),
                         optional("action", shape::text(), "A tool's name."),
                         optional("targetId", shape::text()), page_argument()},
           .run = list_audit}};
}

}  // namespace easel
