#pragma once

#include "supervisor/tools/tool.h"

namespace easel {

// What the tools of log_tools.cc do.

Task<Result<Json>> after_failures_are_stored(const AsyncCall& call);
Result<Json> get_system_logs(const Call& call);

}  // namespace easel
