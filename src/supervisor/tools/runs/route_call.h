#pragma once

#include "protocol/development.h"
#include "supervisor/tools/async_call.h"
#include "supervisor/tools/tool.h"

namespace easel {

// Has the development worker answer the request, and keeps its recording.
Task<Result<DevReply>> call_draft(const Services& services, DevRequest request);

Task<Result<Json>> call_route(const AsyncCall& call);

// The reply as call_route and run_blocks give it. The request was sent at `start`.
Json show_reply(const DevReply& reply, Instant start);

}  // namespace easel
