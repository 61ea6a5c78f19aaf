#include "model/routes/request_builder.h"

#include <algorithm>

#include "base/crypto.h"
#include "base/net/header_value.h"
#include "base/net/url.h"
#include "model/routes/route_settings.h"

namespace easel {
namespace {

using Fields = std::vector<std::pair<std::string, Json>>;

Fields flatten(const Json& fields) {
  Fields pairs;
  for (const auto& [name, value] : fields.items()) {
    for (const Json& item : value.is_array() ? value : Json::array({value})) {
      if (!item.is_null()) pairs.emplace_back(name, item);
    }
  }
  return pairs;
}

std::string encode_query(const Json& fields) {
  std::vector<std::string> parts;
  for (const auto& [name, value] : flatten(fields))
    parts.push_back(percent_encode(name) + "=" + percent_encode(plain_text(value)));
  return join(parts, "&");
}

Result<> fill_path(const PathPattern& pattern, const Json& params, BuiltRequest& request) {
  using Type = PathPattern::Segment::Type;
  std::string& path = request.http.target;
  for (const auto& [type, name] : pattern.segments) {
    if (type == Type::literal) {
      path += "/" + name;
      continue;
    }
    const Json& given = member(params, name);
    if (given.is_null() || (given == "" && type == Type::param))
      return about_field("params." + name, invalid("Missing path param \"{}\"", name));
    const std::string value = plain_text(given);
    request.params.emplace_back(name, value);
    for (const std::string_view part :
         type == Type::rest ? split(value, '/') : std::vector<std::string_view>{value})
      path += "/" + percent_encode(part);
  }
  if (path.empty()) path = "/";
  return {};
}

// Removes quotes and control characters, so that the text stays inside its quotes and its header
// line.
std::string quotable(std::string text) {
  std::erase_if(text, [](char c) { return c == '"' || is_control(c); });
  return text;
}

Result<> fill_multipart(const Json& fields, HttpRequest& request) {
  const std::string boundary = to_hex(random_bytes(16));
  request.headers.set("Content-Type",
                      fmt::format("{}; boundary={}", media_type::multipart, boundary));
  for (const auto& [name, value] : flatten(fields)) {
    request.body += fmt::format("--{}\r\nContent-Disposition: form-data; name=\"{}\"", boundary,
                                quotable(name));
    Result<std::string> content = plain_text(value);
    if (member(value, "base64").is_string()) {
      content = from_base64(text_member(value, "base64"));
      if (!content) return invalid("body.{}.base64: {}", name, content.error().message);
      const std::string type = quotable(text_member(value, "type"));
      request.body +=
          fmt::format("; filename=\"{}\"\r\nContent-Type: {}", quotable(text_member(value, "name")),
                      type.empty() ? media_type::bytes : type);
    }
    request.body += fmt::format("\r\n\r\n{}\r\n", *content);
  }
  request.body += fmt::format("--{}--\r\n", boundary);
  return {};
}

}  // namespace

std::string body_type_of(const ItemSettings& settings, const Json& headers) {
  for (const auto& [name, value] : flatten(headers)) {
    if (equals_ignoring_case(name, "Content-Type")) return plain_text(value);
  }
  const std::vector<std::string>& accepted = settings.accepted_content_types;
  const auto takes = [&](std::string_view type) {
    return std::ranges::any_of(accepted, [&](const std::string& range) {
      return matches_media_range(type, to_lower(range));
    });
  };
  if (takes(media_type::json)) return std::string(media_type::json);
  // A range such as image/* is no type to send, so a member of it is made up.
  const std::string first = to_lower(accepted.front());
  return first == "text/*" ? std::string(media_type::text)
                           : replace_all(first, "*", "octet-stream");
}

Result<BuiltRequest> build_request(const ItemSettings& settings, const RequestDraft& draft) {
  BuiltRequest request{{.method = settings.method}};
  HttpRequest& http = request.http;
  TRY(fill_path(PathPattern(settings.path), draft.params, request));
  if (const std::string query = encode_query(draft.query); !query.empty())
    http.target += "?" + query;
  for (const auto& [name, value] : flatten(draft.headers)) {
    if (const auto checked = check_header(name, plain_text(value)); !checked)
      return invalid_field("headers", "{}", checked.error().message);
    if (!equals_ignoring_case(name, "Accept-Encoding")) http.headers.add(name, plain_text(value));
  }
  if (draft.body.is_null()) return request;

  http.headers.set("Content-Type", body_type_of(settings, draft.headers));
  const std::string type = HeaderValue(http.headers.get("Content-Type")).main;
  if (draft.body.is_object() && type == media_type::multipart) {
    TRY(fill_multipart(draft.body, http));
  } else {
    http.body = draft.body.is_object() && type == media_type::form ? encode_query(draft.body)
                                                                   : plain_text(draft.body);
  }
  return request;
}

}  // namespace easel
