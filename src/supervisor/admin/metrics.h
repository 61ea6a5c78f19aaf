#pragma once

#include "base/net/http_message.h"
#include "supervisor/supervisor.h"

namespace easel {

// GET /metrics, in Prometheus's text format. Its counters start anew with the server.
Task<HttpResponse> serve_metrics(Supervisor& server, Token caller);

}  // namespace easel
