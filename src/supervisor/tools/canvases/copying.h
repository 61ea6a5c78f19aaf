#pragma once

#include "supervisor/tools/tool.h"

namespace easel {

// What the tools of copy_tools.cc do.

Result<Json> copy_blocks(const Call& call);

}  // namespace easel
