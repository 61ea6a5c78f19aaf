#pragma once

#include <optional>
#include <string>

#include "tools/tool.h"

namespace easel {

// By its id, or else by its name. A custom block's may lack its prefix.
std::optional<Item> find_named(Store& store, const std::string& project_id, Kind kind,
                               const std::string& reference);

// The custom block that `reference` names, which must have this usage. `place` starts an error.
Result<Item> custom_block_for(Store& store, const std::string& project_id,
                              const std::string& reference, std::string_view usage,
                              std::string_view place);

// Both turn the names in the item's settings into ids. A side of a route's middlewares that was
// left out is taken from `earlier`.
Result<> resolve_middlewares(const Call& call, Item& route, const Json& earlier);
Result<> resolve_middleware_blocks(const Call& call, Item& middleware, const Json& earlier);

// Takes the ids of deleted items out of the settings. Gives how many there were.
std::size_t drop_deleted_links(Store& store, Json& settings);

// The settings with a name in place of each such id.
Json with_link_names(Store& store, Json settings);

}  // namespace easel
