#pragma once

#include "base/json.h"
#include "model/items/item_settings.h"

namespace easel {

// A sentence for each of a suite's fields that has no effect. `settings` are its target's.
std::vector<std::string> suite_warnings(const Json& fields, const ItemSettings& settings);

}  // namespace easel
