#include "model/items/item_settings.h"

#include "base/json_struct.h"

namespace easel {

ItemSettings ItemSettings::parse(const Json& json) { return json_to<ItemSettings>(json); }

std::vector<std::string> ItemSettings::chained_ids() const {
  std::vector<std::string> ids;
  for (const auto* list : {&middlewares.before, &middlewares.after, &blocks})
    ids.insert(ids.end(), list->begin(), list->end());
  return ids;
}

ItemFields ItemFields::parse(const Json& json) { return json_to<ItemFields>(json); }

}  // namespace easel
