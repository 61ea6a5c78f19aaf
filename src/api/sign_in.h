#pragma once

#include <deque>

#include "base/clock.h"
#include "net/http_message.h"

namespace easel {

inline constexpr std::string_view sign_in_path = "/api/sign-in";
inline constexpr std::string_view sign_in_links_path = "/api/sign-in-links";

// Links that hand a token to a browser, once. They are kept only in memory, since the store holds
// no token that can be read back.
class SignInLinks {
 public:
  // The link's path. Its code is in the fragment, which reaches no proxy's log.
  std::string issue(std::string token, Instant now = Clock::now());
  std::optional<std::string> redeem(std::string_view code, Instant now = Clock::now());

 private:
  struct Link {
    std::string code;
    std::string token;
    Instant deadline;
  };

  std::deque<Link> links_;  // the oldest first
};

// Answers a POST of `{code}` with `{token}`.
HttpResponse serve_sign_in(SignInLinks& links, const HttpRequest& request);

}  // namespace easel
