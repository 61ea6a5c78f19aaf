#pragma once

#include "base/net/http_message.h"
#include "supervisor/tools/services.h"

namespace easel {

inline constexpr std::string_view dev_prefix = "/_/dev";
inline constexpr std::string_view dev_token_header = "x-easel-dev-token";

bool is_dev_path(std::string_view path);

// Passes a request for /_/dev/<path> on to the development worker, which sees neither the prefix
// nor the token.
Task<HttpResponse> serve_dev_route(const Services& services, HttpRequest request);

}  // namespace easel
