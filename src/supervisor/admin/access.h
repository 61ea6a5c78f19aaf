#pragma once

// Who may speak to the admin port.

#include "base/net/http_message.h"
#include "supervisor/settings/config.h"

namespace easel {

// {"error": ...}
HttpResponse error_response(int status, std::string_view message);
HttpResponse unauthorized(std::string_view message);
HttpResponse method_not_allowed(const char* allowed);
HttpResponse result_response(const Result<Json>& result);

inline bool is_read(const HttpRequest& request) {
  return request.method == "GET" || request.method == "HEAD";
}

// Refuses a name that some web site could point at this machine.
std::optional<HttpResponse> check_host(const Config& config, const HttpRequest& request);
// Refuses a request from another site's page.
std::optional<HttpResponse> check_origin(const HttpRequest& request);

// "" unless the Authorization header has one.
std::string_view bearer_token(const HttpRequest& request);

}  // namespace easel
