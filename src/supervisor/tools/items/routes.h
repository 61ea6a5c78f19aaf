#pragma once

#include "supervisor/tools/tool.h"

namespace easel {

// What the tools of route_tools.cc do.

Result<> check_route(const Call& call, const Item& route);
Warnings route_warnings(const Call& call, const Item& route);
Json route_details(const Call& call, const Item& route);

}  // namespace easel
