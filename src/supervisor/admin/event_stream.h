#pragma once

#include "base/net/http_message.h"
#include "supervisor/tools/services.h"

namespace easel {

// GET /api/events: server-sent events of the projects that the caller sees. It ends if the token is
// revoked, the caller falls too far behind or the server stops.
HttpResponse serve_events(const Services& services, Token caller);

}  // namespace easel
