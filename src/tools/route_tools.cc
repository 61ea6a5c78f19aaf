#include "routes/route.h"
#include "tools/gates.h"
#include "tools/items.h"
#include "tools/route_call.h"

namespace easel {
namespace {

Result<> check_save(const Call& call, const Item& route) {
  TRY(check_route_settings(route.settings));
  TRY(call.server.checker().compile_validators(route.settings));
  for (const Item& other : call.store().items.of_project(route.project_id, Kind::route)) {
    if (other.id == route.id || !take_same_requests(other.settings, route.settings)) continue;
    return fail(ErrorCode::conflict, "The {} already has the method and path {}.", mention(other),
                method_and_path(other.settings));
  }
  return check_live_path(call.store(), route);
}

Result<Json> list_routes(const Call& call) {
  return page_of(call.page(),
                 TRY(list_items(call, Kind::route, {"method", "path", "active", "devActive"})));
}

}  // namespace

std::vector<Tool> route_tools() {
  std::vector<Field> fields = switch_fields();
  fields.insert(fields.begin(), optional("description", shape::text().at_most(2000)));
  std::vector<Tool> tools = item_tools(
      {.kind = Kind::route,
       .id_argument = "routeId",
       .save_description = "Create a route (name, method, path), or change the fields sent. A new "
                           "canvas is entrypoint_1 → response_1, and error_handler_1.",
       .name = required("name", shape::text().between(2, 255)),
       .fields = std::move(fields),
       .settings = route_setting_fields(),
       .check_save = check_save});
  tools.push_back({.name = "list_routes",
                   .description = "List routes.",
                   .arguments = {project_argument(), optional("search", shape::text()),
                                 page_argument(), versions_argument()},
                   .run = list_routes});
  tools.push_back(call_route_tool());
  return tools;
}

}  // namespace easel
