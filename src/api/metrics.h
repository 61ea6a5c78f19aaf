#pragma once

#include "net/http_message.h"
#include "supervisor/supervisor.h"

namespace easel {

// GET /metrics, in Prometheus's text format. Its counters start anew with the server.
HttpResponse serve_metrics(Supervisor& server, const Token& caller);

}  // namespace easel
