#pragma once

#include "base/net/http_message.h"
#include "supervisor/tools/services.h"

namespace easel {

// GET /openapi.json: the live routes that the caller sees, or with ?env=development the drafts.
// ?projectId= narrows it to one project.
Task<HttpResponse> serve_openapi(const Services& services, Token caller, HttpRequest request);

}  // namespace easel
