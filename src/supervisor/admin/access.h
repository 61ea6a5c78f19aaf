#pragma once

// Who may speak to the admin port.

#include "base/net/http_message.h"
#include "supervisor/admin/responses.h"
#include "supervisor/sessions/sessions.h"
#include "supervisor/settings/config.h"

namespace easel {

inline bool is_read(const HttpRequest& request) {
  return request.method == "GET" || request.method == "HEAD";
}

// Refuses a name that some web site could point at this machine.
std::optional<HttpResponse> check_host(const Config& config, const HttpRequest& request);
// Refuses a request from another site's page.
std::optional<HttpResponse> check_origin(const HttpRequest& request);

// "" unless the Authorization header has one.
std::string_view bearer_token(const HttpRequest& request);

// Nothing if no token has this secret.
Task<Result<std::optional<Token>>> authenticate(Sessions& sessions, std::string secret);

}  // namespace easel
