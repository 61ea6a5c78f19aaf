#pragma once

#include "base/json.h"

namespace easel {

// A sentence for each of a suite's fields that has no effect. `settings` are its target's.
std::vector<std::string> suite_warnings(const Json& fields, const Json& settings);

}  // namespace easel
