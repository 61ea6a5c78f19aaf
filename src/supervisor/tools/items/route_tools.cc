#include "worker/routes/route.h"
#include "supervisor/tools/items/items.h"
#include "supervisor/tools/items/middlewares.h"
#include "supervisor/tools/runs/route_call.h"
#include "supervisor/tools/items/route_paths.h"

namespace easel {
namespace {

Result<> check_save(const Call& call, const Item& route) {
  TRY(check_route_settings(route.settings));
  TRY(call.server.checker().compile_validators(route.settings));
  TRY(check_draft_path(call.store(), route));
  return check_live_path(call.store(), route);
}

Warnings warnings(const Call& call, const Item& route) {
  Warnings found;
  if (text_member(route.settings, "method") == "GET") {
    for (const Field& field : route_setting_fields()) {
      const bool is_of_body = field.name == "bodySchema" || field.name == "acceptedContentTypes";
      if (is_of_body && field.is_chosen(member(route.settings, field.name)))
        found.push_back(field.name + " has no effect on a GET, whose body is not read.");
    }
  }
  for (const std::string& id : chained_ids(route.settings)) {
    const Item middleware = call.store().items.find(id).value();
    if (chained_ids(middleware.settings).empty())
      found.push_back(
          fmt::format("The {} has no blocks, so it lets everything by.", mention(middleware)));
  }
  return found;
}

Json details(const Call& call, const Item& route) {
  Json sides;
  for (const char* side : {"before", "after"}) {
    sides[side] = Json::array();
    for (const Json& id : member(member(route.settings, "middlewares"), side))
      sides[side].push_back(
          {{"id", id}, {"name", call.store().items.find(plain_text(id)).value().name}});
  }
  return {{"middlewares", std::move(sides)}};
}

}  // namespace

std::vector<Tool> route_tools() {
  std::vector<Tool> tools = item_tools(
      {.kind = Kind::route,
       .id_argument = "routeId",
       .save_description = "Create a route (name, method, path), or change the fields sent. A new "
                           "canvas is entrypoint_1 → response_1, and error_handler_1.",
       .name = required("name", shape::text().between(2, 255)),
       .fields = runnable_fields(),
       .settings = route_setting_fields(),
       .resolve_links = resolve_middlewares,
       .check_save = check_save,
       .warnings = warnings,
       .details = details});
  tools.push_back(paged_list_tool(Kind::route, {"method", "path", "active", "devActive"}));
  tools.push_back(call_route_tool());
  return tools;
}

}  // namespace easel
