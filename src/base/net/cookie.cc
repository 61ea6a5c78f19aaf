#include "base/net/cookie.h"

#include <algorithm>

#include "base/net/url.h"
#include "base/text.h"

namespace easel {
namespace {

Result<std::string> attribute(std::string_view name, std::string_view value) {
  if (value.contains(';') || std::ranges::any_of(value, is_control)) {
    return invalid("A cookie's {} cannot hold a semicolon or a control character", to_lower(name));
  }
  return fmt::format("; {}={}", name, value);
}

Result<std::string_view> same_site_name(std::string_view given) {
  for (const std::string_view name : {"Strict", "Lax", "None"}) {
    if (given.empty() || equals_ignoring_case(given, name)) return name;
  }
  return invalid("A cookie's samesite is Strict, Lax or None, not \"{}\"", given);
}

}  // namespace

Result<std::string> format_cookie(const Cookie& cookie) {
  if (!is_http_token(cookie.name)) {
    return invalid("\"{}\" is not a valid cookie name", shorten(cookie.name, 80));
  }
  std::string text = cookie.name + "=" + percent_encode(cookie.value);
  if (!cookie.domain.empty()) text += TRY(attribute("Domain", cookie.domain));
  text += TRY(attribute("Path", cookie.path.empty() ? "/" : cookie.path));
  if (cookie.expires) text += "; Expires=" + to_http_date(*cookie.expires);
  if (cookie.http_only) text += "; HttpOnly";
  if (cookie.secure) text += "; Secure";
  const std::string_view same_site = TRY(same_site_name(cookie.same_site));
  return text.append("; SameSite=").append(same_site);
}

std::string find_cookie(const Headers& request_headers, std::string_view name) {
  const std::string all = request_headers.joined("cookie", "; ");
  for (const std::string_view pair : split(all, ';')) {
    auto [key, value] = split_once(trim(pair), '=');
    if (key != name) continue;
    if (value.size() > 1 && value.starts_with('"') && value.ends_with('"')) {
      value = value.substr(1, value.size() - 2);
    }
    return percent_decode(value);
  }
  return "";
}

}  // namespace easel
