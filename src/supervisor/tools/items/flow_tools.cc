#include <algorithm>

#include "model/canvas/flow_file.h"
#include "supervisor/tools/canvases/database_check.h"
#include "supervisor/tools/canvases/drafts.h"
#include "supervisor/tools/items/flows.h"
#include "supervisor/tools/items/items.h"
#include "supervisor/tools/items/references.h"

namespace easel {
namespace {

Result<Json> save_graph(const Call& call, Item& flow) {
  if (!call.has("graph")) return Json::object();
  auto [canvas, issues] = TRY(check_graph(call, flow));
  const Canvas before = call.store().working_copy(flow);
  canvas.reserve_keys_of(before);
  if (!same_json(encode(canvas), encode(before))) {
    TRY(save_draft(call, flow, canvas,
                   {fmt::format("saved a graph of {}", count_of(canvas.blocks.size(), "node"))},
                   issues));
  }
  remind_of_notes(before, canvas, issues);
  return issues.all().empty() ? Json::object() : Json{{"issues", issues.to_list()}};
}

Json details(const Call& call, const Item& flow) {
  return {{"revision", flow.revision},
          {"graph", write_flow_file(flow.name, call.store().working_copy(flow))}};
}

Result<Json> list_actions(const Call& call) {
  Json list = Json::array();
  for (const auto& [id, action] : call.server.config().machine.actions)
    list.push_back({{"id", id}, {"label", action.label}});
  return list;
}

}  // namespace

std::vector<Tool> flow_tools() {
  std::vector<Tool> tools = item_tools(
      {.kind = Kind::flow,
       .id_argument = "flowId",
       .save_description =
           "Create a flow (name), or change the fields sent. Its blocks run in parallel, in the "
           "order of the edges, and {{n1}} in text is the output of n1. graph replaces its canvas.",
       .name = required("name", shape::text().between(1, 255)),
       .fields = runnable_fields(),
       .settings = flow_settings(),
       .warnings = startable_warnings,
       .check_delete = check_is_unused,
       .details = details,
       .more_arguments = {graph_argument(), optional("validate", shape::boolean(),
                                                     "false stores invalid params too.")},
       .after_save = save_graph});
  std::ranges::find(tools, "save_flow", &Tool::name)->follow_up = [](const Call& call,
                                                                     Json& result) -> Task<> {
    if (call.has("graph") && result.contains("id")) co_await check_databases(call, result);
  };
  tools.push_back(paged_list_tool(Kind::flow, {"description", "active", "devActive"}));
  tools.push_back({.name = "list_actions",
                   .description = "The commands that an action block can run.",
                   .run = list_actions});
  return tools;
}

}  // namespace easel
