#include "supervisor/tools/items/middlewares.h"

#include <set>

#include "base/text.h"
#include "supervisor/tools/items/items.h"
#include "supervisor/tools/items/references.h"

namespace easel {
namespace {

// The lists of ids that the settings have.
std::vector<Json*> link_lists(Json& settings) {
  std::vector<Json*> lists;
  if (settings.contains("blocks")) lists.push_back(&settings["blocks"]);
  if (!settings.contains("middlewares")) return lists;
  for (Json& side : settings["middlewares"]) lists.push_back(&side);
  return lists;
}

Result<> refuse_repeats(Store& store, const Json& settings, std::string_view place) {
  std::set<std::string> seen;
  for (const std::string& id : chained_ids(settings)) {
    if (!seen.insert(id).second)
      return invalid("{}: the {} is listed twice", place, mention(store.items.find(id).value()));
  }
  return {};
}

}  // namespace

Result<> resolve_middlewares(const Call& call, Item& route, const Json& earlier) {
  if (!route.settings.contains("middlewares")) return {};
  Json sides;
  for (const char* side : {"before", "after"}) {
    const Json& given = member(route.settings.at("middlewares"), side);
    sides[side] = Json::array();
    for (const Json& reference :
         given.is_null() ? member(member(earlier, "middlewares"), side) : given) {
      const std::optional<Item> middleware =
          find_named(call.store(), route.project_id, Kind::middleware, plain_text(reference));
      if (!middleware)
        return invalid("middlewares.{}: there is no middleware {}. list_middlewares has the ids.",
                       side, shorten(to_text(reference), 80));
      sides[side].push_back(middleware->id);
    }
  }
  route.settings["middlewares"] = std::move(sides);
  if (chained_ids(route.settings).empty()) route.settings.erase("middlewares");
  return refuse_repeats(call.store(), route.settings, "middlewares");
}

Result<> resolve_middleware_blocks(const Call& call, Item& middleware, const Json& /*earlier*/) {
  for (Json& reference : middleware.settings["blocks"])
    reference = TRY(custom_block_for(call.store(), middleware.project_id, plain_text(reference),
                                     "middleware", "blocks"))
                    .id;
  return refuse_repeats(call.store(), middleware.settings, "blocks");
}

std::size_t drop_deleted_links(Store& store, Json& settings) {
  std::size_t count = 0;
  for (Json* list : link_lists(settings))
    count += std::erase_if(list->get_ref<Json::array_t&>(),
                           [&](const Json& id) { return !store.items.find(plain_text(id)); });
  if (chained_ids(settings).empty()) settings.erase("middlewares");
  return count;
}

Json with_link_names(Store& store, Json settings) {
  for (Json* list : link_lists(settings)) {
    for (Json& id : *list)
      id = store.items.find(plain_text(id)).value_or(Item{.name = "(deleted)"}).name;
  }
  return settings;
}

}  // namespace easel
