#include "supervisor/tools/items/flows.h"
#include "supervisor/tools/items/items.h"

namespace easel {

std::vector<Tool> workflow_tools() {
  std::vector<Tool> tools =
      item_tools({.kind = Kind::workflow,
                  .id_argument = "workflowId",
                  .save_description = "Create a workflow (name), or change the fields sent.",
                  .name = required("name", shape::text().between(2, 255)),
                  .fields = runnable_fields(),
                  .settings = {optional("timeoutSeconds", shape::integer().at_least(1))
                                   .defaults_to(limits::workflow_seconds_default),
                               concurrency_setting(), node_label_setting()},
                  .warnings = startable_warnings});
  tools.push_back(paged_list_tool(Kind::workflow, {"description", "active", "devActive"}));
  return tools;
}

}  // namespace easel
