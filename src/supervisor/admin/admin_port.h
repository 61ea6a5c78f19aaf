#pragma once

#include "base/net/http_connection.h"
#include "base/net/http_message.h"
#include "supervisor/tools/services.h"

namespace easel {

// Answers the requests to the admin port. `is_draining` is what /readyz tells.
HttpHandler admin_handler(const Services& services, const bool& is_draining);

}  // namespace easel
