#pragma once

#include "supervisor/tools/tool.h"

namespace easel {

Tool call_route_tool();

// A Call, as call_route and run_blocks give it. The request was sent at `start`.
Json show_reply(const DevReply& reply, Instant start);

}  // namespace easel
