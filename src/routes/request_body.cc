#include "routes/request_body.h"

#include "base/charset.h"
#include "base/gzip.h"
#include "net/header_value.h"
#include "net/http_wire.h"
#include "net/multipart.h"
#include "net/url.h"

namespace easel {
namespace {

Result<> inflate(HttpRequest& request, std::size_t bytes_max) {
  const std::string encoding = to_lower(trim(request.headers.joined("Content-Encoding")));
  if (encoding.empty() || encoding == "identity") return {};
  if (encoding != "gzip" && encoding != "x-gzip" && encoding != "deflate") {
    return fail(ErrorCode::unsupported, "Unsupported content encoding {}. Use gzip or deflate.",
                shorten(encoding, 60));
  }
  Result<std::string> inflated = gunzip(request.body, bytes_max);
  if (!inflated && inflated.error().code == ErrorCode::too_large) return body_too_large(bytes_max);
  if (!inflated) return invalid("Malformed {} body: {}", encoding, inflated.error().message);
  request.body = std::move(*inflated);
  return {};
}

Result<std::string> read_text(std::string_view bytes, const std::string& charset) {
  std::string text = TRY(decode_text(bytes, charset, BadBytes::refuse));
  text.erase(0, text.size() - without_bom(text).size());
  return text;
}

Result<Value> read_json(Realm& realm, std::string_view bytes, const std::string& charset) {
  const std::string text = TRY(read_text(bytes, charset));
  return trim(text).empty() ? Value::null() : realm.parse_json(text);
}

Result<Value> read_form(Realm& realm, std::string_view bytes, const std::string& charset) {
  if (static_cast<std::size_t>(std::ranges::count(bytes, '&')) >= limits::form_fields_max)
    return too_many_form_fields();
  std::vector<NamedValue> fields;
  // The escapes stand for bytes, so the charset applies after them.
  for (const auto& [name, value] : parse_query(without_bom(bytes))) {
    std::string decoded_name = TRY(decode_text(name, charset, BadBytes::refuse));
    fields.emplace_back(std::move(decoded_name),
                        Value::text(TRY(decode_text(value, charset, BadBytes::refuse))));
  }
  return realm.make_form(fields);
}

Result<Value> read_multipart(Realm& realm, std::string_view bytes, const HeaderValue& type) {
  std::vector<NamedValue> fields;
  for (FormPart& part : TRY(parse_multipart(without_bom(bytes), type.get("boundary")))) {
    if (!part.file_name) {
      std::string charset = HeaderValue(part.content_type).get("charset");
      if (charset.empty()) charset = type.get("charset");
      fields.emplace_back(part.name, Value::text(TRY(read_text(part.content, charset))));
      continue;
    }
    const bool was_left_empty = part.file_name->empty() && part.content.empty();
    if (was_left_empty) continue;
    fields.emplace_back(
        part.name,
        TRY(realm.make_file({std::string(part.content), part.content_type}, *part.file_name)));
  }
  return realm.make_form(fields);
}

Result<Value> read_body(Realm& realm, const std::string& bytes, const HeaderValue& type) {
  if (is_json_type(type.main)) return read_json(realm, bytes, type.get("charset"));
  if (type.main == media_type::form) return read_form(realm, bytes, type.get("charset"));
  if (type.main == media_type::multipart) return read_multipart(realm, bytes, type);
  if (type.main == media_type::text) return Value::text(TRY(read_text(bytes, type.get("charset"))));
  return realm.make_blob({bytes, type.main});
}

}  // namespace

Result<Value> parse_request_body(Realm& realm, const Route& route, HttpRequest& request,
                                 std::size_t bytes_max) {
  // The admin port, through which development is called, takes larger bodies.
  if (request.body.size() > bytes_max) return body_too_large(bytes_max);
  const std::string_view content_type = request.headers.get("Content-Type");
  if (route.method == "GET" || content_type.empty()) return Value::null();
  if (route.method == "DELETE" && request.body.empty()) return Value::null();

  const HeaderValue type(content_type);
  if (std::ranges::count(route.accepted_types,
                         is_json_type(type.main) ? media_type::json : type.main) == 0) {
    return fail(ErrorCode::unsupported, "Unsupported content type {}. This route accepts {}.",
                shorten(type.main, 100), join_choices(route.accepted_types));
  }
  if (!request.body.empty()) TRY(inflate(request, bytes_max));
  Result<Value> body = read_body(realm, request.body, type);
  if (!body && body.error().code == ErrorCode::invalid)
    return invalid("Malformed {} body: {}", type.main, body.error().message);
  return body;
}

}  // namespace easel
