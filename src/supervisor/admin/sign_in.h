#pragma once

#include "base/net/http_message.h"
#include "supervisor/store/sign_in_links.h"

namespace easel {

inline constexpr std::string_view sign_in_path = "/api/sign-in";
inline constexpr std::string_view sign_in_links_path = "/api/sign-in-links";

// Answers a POST of `{code}` with `{token}`.
HttpResponse serve_sign_in(SignInLinks& links, const HttpRequest& request);

}  // namespace easel
