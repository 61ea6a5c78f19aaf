#pragma once

#include "tools/tool.h"

namespace easel {

Tool call_route_tool();

}  // namespace easel
