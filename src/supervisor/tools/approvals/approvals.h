#pragma once

#include "supervisor/tools/tool.h"

namespace easel {

// What the tools of approval_tools.cc do.

Result<Json> list_approvals(const Call& call);
Task<Result<Json>> decide_approval(const AsyncCall& call);

}  // namespace easel
