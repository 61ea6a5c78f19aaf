#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/net/http_message.h"
#include "base/result.h"

namespace easel {

// A % that starts no escape stays as it is, as in browsers.
std::string percent_decode(std::string_view text);
// Leaves only letters, digits and -._~ as they are.
std::string percent_encode(std::string_view text);

// The pairs of a query or of a urlencoded form, in order.
std::vector<NamedText> parse_query(std::string_view query);

// Of any scheme, such as redis://user:password@host:6379/0. Its parts are decoded.
struct ServerUrl {
  std::string scheme;
  std::string user;
  std::string password;
  std::string host;
  std::optional<int> port;
  std::string path;  // at least "/"
};

std::optional<ServerUrl> parse_server_url(const std::string& text);

struct HttpUrl {
  std::string text;    // with spaces and characters beyond ASCII escaped
  std::string origin;  // scheme://host:port
  std::string host;    // in lower case, and without brackets
};
// Takes only absolute http and https URLs.
Result<HttpUrl> parse_http_url(const std::string& text);
// `reference` may be relative, as in a Location header.
Result<HttpUrl> resolve_http_url(const HttpUrl& base, std::string_view reference);

}  // namespace easel
