#pragma once

#include "protocol/development.h"
#include "worker/published.h"
#include "worker/routes/serve.h"

namespace easel {

Task<DevReply> serve_dev_request(Runtime& runtime, const Published& published, DevRequest request);

// The reply, with what only a developer is told.
Task<DevReply> serve_for_developer(Runtime& runtime, RouteCall call, bool wants_trace);

}  // namespace easel
