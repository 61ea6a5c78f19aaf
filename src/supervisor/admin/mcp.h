#pragma once

#include "base/net/http_message.h"
#include "supervisor/tools/services.h"

namespace easel {

// Answers one POST of the Model Context Protocol, with or without the `initialize` handshake. It
// keeps no session. With ?outputSchema=true, tools declare their results and give them as
// structuredContent too.
Task<HttpResponse> serve_mcp(const Services& services, Token caller, HttpRequest request);

}  // namespace easel
