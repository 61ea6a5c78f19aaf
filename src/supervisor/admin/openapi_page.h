#pragma once

#include "supervisor/supervisor.h"

namespace easel {

// GET /openapi.json: the live routes that the caller sees, or with ?env=development the drafts.
// ?projectId= narrows it to one project.
HttpResponse serve_openapi(Supervisor& server, const Token& caller, const HttpRequest& request);

}  // namespace easel
