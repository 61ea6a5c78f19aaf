#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/clock.h"
#include "base/net/http_message.h"
#include "base/result.h"

namespace easel {

struct Cookie {
  std::string name;
  std::string value;
  std::string domain;
  std::string path;                  // "/" when empty
  std::optional<Timestamp> expires;  // else with the browser's session
  bool http_only = false;
  bool secure = false;
  std::string same_site;  // Strict when empty
};

// The value of a Set-Cookie header. The cookie's value is percent-encoded.
Result<std::string> format_cookie(const Cookie& cookie);
// Decoded, or "" if the request has no such cookie.
std::string find_cookie(const Headers& request_headers, std::string_view name);

}  // namespace easel
