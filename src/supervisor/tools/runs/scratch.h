#pragma once

#include "supervisor/tools/tool.h"

namespace easel {

// What the tools of scratch_tools.cc do.

Task<Result<Json>> run_blocks(const AsyncCall& call);

}  // namespace easel
