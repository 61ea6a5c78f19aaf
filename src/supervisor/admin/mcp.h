#pragma once

#include "supervisor/supervisor.h"

namespace easel {

// Answers one POST of the Model Context Protocol, in either of its eras. It keeps no session.
Task<HttpResponse> serve_mcp(Supervisor& server, Token caller, HttpRequest request);

}  // namespace easel
