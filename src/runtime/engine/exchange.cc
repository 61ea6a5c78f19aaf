#include "runtime/engine/exchange.h"

#include "base/limits.h"
#include "base/net/url.h"

namespace easel {

Result<bool> Exchange::is_undeclared_field(std::string_view name, const Datum& value) {
  if (!find_undeclared_fields) return false;
  if (!undeclared_fields_) undeclared_fields_ = TRY(find_undeclared_fields());
  return undeclared_fields_->contains(name, value);
}

std::vector<std::string> Exchange::query_values(std::string_view name) const {
  std::vector<std::string> values;
  for (auto& [key, value] : parse_query(request.query())) {
    if (key == name) values.push_back(std::move(value));
  }
  return values;
}

std::string Exchange::path_param(std::string_view name) const {
  const auto found = std::ranges::find(path_params, name, &NamedText::first);
  return found == path_params.end() ? "" : found->second;
}

Result<> Exchange::set_header(std::string_view name, std::string_view value) {
  TRY(check_header(name, value));
  // A canvas that passes on another server's headers must not be able to break the connection.
  if (is_framing_header(name)) return {};
  // Each cookie has its own line.
  if (!equals_ignoring_case(name, "Set-Cookie")) reply_headers_.remove(name);
  TRY(check_room(name, value));
  reply_headers_.add(name, value);
  return {};
}

Result<> Exchange::set_cookie(const Cookie& cookie) {
  const std::string line = TRY(format_cookie(cookie));
  TRY(check_room("Set-Cookie", line));
  reply_headers_.add("Set-Cookie", line);
  return {};
}

Result<> Exchange::check_room(std::string_view name, std::string_view value) const {
  std::size_t bytes = name.size() + value.size();
  for (const auto& [other_name, other_value] : reply_headers_.entries())
    bytes += other_name.size() + other_value.size();
  if (bytes <= limits::reply_header_bytes_max) return {};
  return fail("The reply's headers pass {} KB (reply_header_bytes_max)",
              limits::reply_header_bytes_max / limits::kib);
}

}  // namespace easel
