#include "supervisor/tools/items/routes.h"

#include "model/routes/route_settings.h"
#include "supervisor/tools/items/items.h"
#include "supervisor/tools/items/middlewares.h"
#include "supervisor/tools/items/route_paths.h"
#include "supervisor/tools/runs/route_call.h"

namespace easel {

Result<> check_route(const Call& call, const Item& route) {
  TRY(check_route_settings(route.settings));
  TRY(call.session.checker().compile_validators(route.settings));
  TRY(check_draft_path(call.store(), route));
  return check_live_path(call.store(), route);
}

Warnings route_warnings(const Call& call, const Item& route) {
  Warnings found;
  if (route.settings->method == "GET") {
    for (const Field& field : route_setting_fields()) {
      const bool is_of_body = field.name == "bodySchema" || field.name == "acceptedContentTypes";
      if (is_of_body && field.is_chosen(member(route.settings.json(), field.name)))
        found.push_back(field.name + " has no effect on a GET, whose body is not read.");
    }
  }
  for (const std::string& id : route.settings->chained_ids()) {
    const Item middleware = call.store().items.find(id).value();
    if (middleware.settings->chained_ids().empty())
      found.push_back(
          fmt::format("The {} has no blocks, so it lets everything by.", mention(middleware)));
  }
  return found;
}

Json route_details(const Call& call, const Item& route) {
  const auto with_names = [&](const std::vector<std::string>& ids) {
    Json list = Json::array();
    for (const std::string& id : ids)
      list.push_back({{"id", id}, {"name", call.store().items.find(id).value().name}});
    return list;
  };
  const auto& [before, after] = route.settings->middlewares;
  return {{"middlewares", {{"before", with_names(before)}, {"after", with_names(after)}}}};
}

}  // namespace easel
