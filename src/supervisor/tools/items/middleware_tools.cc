#include <map>

#include "supervisor/tools/items/items.h"
#include "supervisor/tools/items/middlewares.h"
#include "supervisor/tools/items/references.h"

namespace easel {
namespace {

Json details(const Call& call, const Item& middleware) {
  Json blocks = Json::array();
  for (const std::string& id : chained_ids(middleware.settings)) {
    const Item block = call.store().items.find(id).value();
    blocks.push_back({{"id", id}, {"name", block.name}, {"label", member(block.fields, "label")}});
  }
  return {{"blocks", std::move(blocks)},
          {"references", describe(find_users(call.store(), middleware))}};
}

Result<Json> list_middlewares(const Call& call) {
  std::map<std::string, int> route_counts;
  for (const Item& route : call.store().items.of_project(TRY(call.project()).id, Kind::route)) {
    for (const std::string& id : chained_ids(route.settings)) ++route_counts[id];
  }
  Json rows = TRY(list_items(call, Kind::middleware, {"description", "blocks"}));
  for (Json& row : rows) {
    row = with_link_names(call.store(), std::move(row));
    const int count = route_counts[text_member(row, "id")];
    row["routeCount"] = count;
  }
  return rows;
}

}  // namespace

std::vector<Tool> middleware_tools() {
  std::vector<Tool> tools = item_tools(
      {.kind = Kind::middleware,
       .id_argument = "middlewareId",
       .save_description = "Create a middleware (name), or change the fields sent. Routes run it "
                           "before or after their canvas: see save_route's middlewares.",
       .name = required("name", shape::text().between(1, 255)),
       .fields = {optional("description", shape::text().at_most(2000)).defaults_to("")},
       .settings = {optional(
                        "blocks", shape::list(shape::text()).at_most(100),
                        "Ids or names of custom blocks with the usage middleware, in run order.")
                        .defaults_to(Json::array())},
       .resolve_links = resolve_middleware_blocks,
       .check_delete = check_is_unused,
       .details = details});
  tools.push_back({.name = "list_middlewares",
                   .description = "List middlewares.",
                   .arguments = {project_argument(), versions_argument()},
                   .run = list_middlewares});
  return tools;
}

}  // namespace easel
