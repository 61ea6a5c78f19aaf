#pragma once

// Paths into a value, as people write them: conditions[0].js.

#include <span>
#include <string>
#include <string_view>

#include "base/json.h"

namespace easel {

// ".rows[0].id", to follow the name of the value that it leads into.
std::string path_suffix(std::span<const std::string> names);

Json::json_pointer to_pointer(std::string_view path);

}  // namespace easel
