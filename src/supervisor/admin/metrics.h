#pragma once

#include "base/net/http_message.h"
#include "supervisor/tools/services.h"

namespace easel {

// GET /metrics, in Prometheus's text format. Its counters start anew with the server.
Task<HttpResponse> serve_metrics(const Services& services, Token caller);

}  // namespace easel
