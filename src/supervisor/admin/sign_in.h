#pragma once

#include "base/net/http_message.h"
#include "supervisor/store/sign_in_links.h"
#include "supervisor/tools/services.h"

namespace easel {

inline constexpr std::string_view sign_in_path = "/api/sign-in";
inline constexpr std::string_view sign_in_links_path = "/api/sign-in-links";

// Answers a POST of `{code}` with `{token}`.
Task<HttpResponse> serve_sign_in(Sessions& sessions, HttpRequest request);

// Answers with the `{path}` of a link that hands this token to a browser.
Task<HttpResponse> serve_sign_in_link(const Services& services, std::string token);

}  // namespace easel
