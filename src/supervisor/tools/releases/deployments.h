#pragma once

#include "supervisor/tools/tool.h"

namespace easel {

// What the tools of deployment_tools.cc do.

Task<Result<Json>> deploy(const AsyncCall& call);
Review review_deployment(const Call& call);
Result<Json> record_awaiting_approval(const Call& call, const Approval& approval);

Result<Json> get_deployment(const Call& call);

}  // namespace easel
