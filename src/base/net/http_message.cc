#include "base/net/http_message.h"

#include <algorithm>
#include <array>

namespace easel {

std::string_view Headers::get(std::string_view name) const {
  for (const auto& [key, value] : entries_) {
    if (equals_ignoring_case(key, name)) return value;
  }
  return {};
}

std::string Headers::joined(std::string_view name, std::string_view separator) const {
  std::string all;
  for (const auto& [key, value] : entries_) {
    if (!equals_ignoring_case(key, name)) continue;
    if (!all.empty()) all += separator;
    all += value;
  }
  return all;
}

bool Headers::contains(std::string_view name) const {
  return std::ranges::any_of(
      entries_, [&](const NamedText& entry) { return equals_ignoring_case(entry.first, name); });
}

void Headers::set(std::string_view name, std::string_view value) {
  remove(name);
  add(name, value);
}

void Headers::remove(std::string_view name) {
  std::erase_if(entries_,
                [&](const NamedText& entry) { return equals_ignoring_case(entry.first, name); });
}

Json Headers::to_object() const {
  Json object = Json::object();
  for (const auto& [name, value] : entries_) {
    Json& all = object[to_lower(name)];
    if (all.is_null()) all = "";
    auto& text = all.get_ref<std::string&>();
    text.append(text.empty() ? "" : ", ").append(value);
  }
  return object;
}

bool is_http_token(std::string_view text) { return is_word(text, "!#$%&'*+-.^_`|~"); }

Result<> check_header(std::string_view name, std::string_view value) {
  if (!is_http_token(name)) return invalid("\"{}\" is not a valid header name", shorten(name, 80));
  if (std::ranges::any_of(value, [](char c) { return is_control(c) && c != '\t'; })) {
    return invalid("The value of the header {} holds a line break or a control character", name);
  }
  return {};
}

bool is_framing_header(std::string_view name) {
  constexpr std::array<std::string_view, 5> framing = {"content-length", "transfer-encoding",
                                                       "connection", "keep-alive", "upgrade"};
  return std::ranges::any_of(framing,
                             [&](auto known) { return equals_ignoring_case(known, name); });
}

std::string HttpRequest::host_name() const {
  const std::string_view host = headers.get("host");
  const bool has_port = host.contains(':') && !host.ends_with(']');
  return to_lower(has_port ? host.substr(0, host.rfind(':')) : host);
}

HttpResponse json_response(int status, const Json& body) {
  HttpResponse response{.status = status, .body = to_text(body)};
  response.headers.add("Content-Type", json_content_type);
  return response;
}

HttpResponse message_response(int status, std::string_view message) {
  return json_response(status, {{"message", message}});
}

}  // namespace easel
