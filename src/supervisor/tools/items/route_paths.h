#pragma once

// No two routes may take the same requests.

#include <string>

#include "supervisor/store/store.h"

namespace easel {

// Fails if production serves another route at the host, method and path that `settings` would give
// this one.
Result<> check_path_is_free(Store& store, const Item& route, const ItemSettings& settings);
// The same for its live version, if production serves that.
Result<> check_live_path(Store& store, const Item& route);

// Fails if another of the project's drafts has the route's method and path.
Result<> check_draft_path(Store& store, const Item& route);

// From a route's settings: "GET /orders".
std::string method_and_path(const ItemSettings& settings);

}  // namespace easel
