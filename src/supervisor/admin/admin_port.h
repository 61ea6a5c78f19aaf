#pragma once

#include "base/net/http_connection.h"
#include "supervisor/supervisor.h"

namespace easel {

// Answers the requests to the admin port.
HttpHandler admin_handler(Supervisor& server);

}  // namespace easel
