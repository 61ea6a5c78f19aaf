#pragma once

#include "runtime/engine/chain.h"
#include "runtime/engine/run.h"

namespace easel {

// What a route's canvas answers, where it has not failed.
Value body_of(const Plan& plan, const CanvasEnd& end);

// The reply to a run that came to an end. Fails if its body cannot be sent.
Result<HttpResponse> reply_to_end(Run& run, const CanvasEnd& end);

// The reply to a run that failed. It tells the caller nothing of the cause.
HttpResponse reply_to_failure(Run& run, const Error& error);

}  // namespace easel
