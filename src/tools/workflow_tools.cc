#include "tools/flows.h"
#include "tools/items.h"

namespace easel {
namespace {

Result<Json> list_workflows(const Call& call) {
  return page_of(call.page(),
                 TRY(list_items(call, Kind::workflow, {"description", "active", "devActive"})));
}

}  // namespace

std::vector<Tool> workflow_tools() {
  std::vector<Field> fields = switch_fields();
  fields.insert(fields.begin(), optional("description", shape::text().at_most(2000)));
  std::vector<Tool> tools =
      item_tools({.kind = Kind::workflow,
                  .id_argument = "workflowId",
                  .save_description = "Create a workflow (name), or change the fields sent.",
                  .name = required("name", shape::text().between(2, 255)),
                  .fields = std::move(fields),
                  .settings = {optional("timeoutSeconds", shape::integer().at_least(1))
                                   .defaults_to(limits::workflow_seconds_default),
                               concurrency_setting()}});
  tools.push_back({.name = "list_workflows",
                   .description = "List workflows.",
                   .arguments = {project_argument(), optional("search", shape::text()),
                                 page_argument(), versions_argument()},
                   .run = list_workflows});
  return tools;
}

}  // namespace easel
