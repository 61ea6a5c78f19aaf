#pragma once

#include "supervisor/supervisor.h"

namespace easel {

// Answers one request to the admin port.
Task<HttpResponse> serve_admin(Supervisor& server, HttpRequest request);

}  // namespace easel
