#pragma once

#include "supervisor/tools/tool.h"

namespace easel {

// What the tools of traffic_tools.cc do.

Task<Result<Json>> get_route_traffic(const AsyncCall& call);

}  // namespace easel
