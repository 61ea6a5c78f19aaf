#pragma once

#include "supervisor/tools/tool.h"

namespace easel {

// What the tools of retry_tools.cc do.

Task<Result<Json>> retry_run(const AsyncCall& call);
Review review_retry(const Call& call);

}  // namespace easel
