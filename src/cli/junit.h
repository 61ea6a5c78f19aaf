#pragma once

#include <string>

#include "base/json.h"

namespace easel {

// `runs` are TestRuns, each with the name of its target as `targetName`.
Result<> write_junit_report(const std::string& file, const Json& runs);

}  // namespace easel
