#include "supervisor/tools/access/audit.h"
#include "supervisor/tools/result_schemas.h"

namespace easel {
namespace {

Schema entry_schema() {
  return schema::titled("AuditEntry",
                        schema::object({
                            required("at", schema::text()),
                            required("actor", schema::text()),
                            required("action", schema::text()),
                            required("target", schema::object({required("kind", schema::text()),
                                                               required("id", schema::text()),
                                                               required("name", schema::text())})),
                            required("detail", schema::any_object()),
                        }));
}

}  // namespace

std::vector<Tool> audit_tools() {
  return {{.name = "list_audit",
           .description = "Who changed, ran or decided what, newest first.",
           .arguments = {project_argument(), optional("actor", schema::text(), "A token's name."),
                         optional("action", schema::text(), "A tool's name."),
                         optional("targetId", schema::text()), page_argument()},
           .result = schema::page_of(entry_schema()),
           .run = list_audit}};
}

}  // namespace easel
