#include "worker/routes/request_body.h"

#include "base/gzip.h"
#include "base/net/body_text.h"
#include "base/net/http_wire.h"
#include "base/net/multipart.h"
#include "base/net/url.h"

namespace easel {
namespace {

Result<> inflate(HttpRequest& request, std::size_t bytes_max) {
  const std::string encoding = to_lower(trim(request.headers.joined("Content-Encoding")));
  if (encoding.empty() || encoding == "identity") return {};
  if (encoding != "gzip" && encoding != "x-gzip" && encoding != "deflate") {
    return fail(ErrorCode::unsupported, "Unsupported content encoding {}. Use gzip or deflate.",
                shorten(encoding, 60));
  }
  const auto decompress = encoding == "deflate" ? inflate_deflated : gunzip;
  Result<std::string> inflated = decompress(request.body, bytes_max);
  if (!inflated && inflated.error().code == ErrorCode::too_large) return body_too_large(bytes_max);
  if (!inflated) return invalid("Malformed {} body: {}", encoding, inflated.error().message);
  request.body = std::move(*inflated);
  return {};
}

Result<std::string> read_text(std::string_view bytes, const std::string& charset) {
  std::string text = TRY(labelled_text(bytes, charset, BadBytes::refuse));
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
    std::string decoded_name = TRY(labelled_text(name, charset, BadBytes::refuse));
    fields.emplace_back(std::move(decoded_name),
                        Value::text(TRY(labelled_text(value, charset, BadBytes::refuse))));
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
  if (!is_text_body(bytes, type)) return realm.make_blob({bytes, type.main});
  return Value::text(TRY(body_text(bytes, type, BadBytes::refuse)));
}

bool has_body(const Route& route, const HttpRequest& request) {
  if (route.method == "GET") return false;
  return !request.body.empty() ||
         (route.method != "DELETE" && !request.headers.get("Content-Type").empty());
}

// RFC 9110 lets a body without a type count as bytes.
HeaderValue type_of(const HttpRequest& request) {
  const std::string_view declared = request.headers.get("Content-Type");
  return HeaderValue(declared.empty() ? media_type::bytes : declared);
}

Result<> check_type(const Route& route, const HttpRequest& request) {
  const std::string type = type_of(request).main;
  const auto takes_it = [&](const std::string& accepted) {
    return matches_media_range(type, accepted) ||
           (accepted == media_type::json && is_json_type(type));
  };
  if (std::ranges::any_of(route.accepted_types, takes_it)) return {};
  const std::string problem = request.headers.get("Content-Type").empty()
                                  ? "The body has no Content-Type"
                                  : "Unsupported content type " + shorten(type, 100);
  return fail(ErrorCode::unsupported, "{}. This route accepts {}.", problem,
              join_choices(route.accepted_types));
}

}  // namespace

Result<Value> parse_request_body(Realm& realm, const Route& route, HttpRequest& request,
                                 std::size_t bytes_max) {
  // The admin port, through which development is called, takes larger bodies.
  if (request.body.size() > bytes_max) return body_too_large(bytes_max);
  if (!has_body(route, request)) return Value::null();
  TRY(check_type(route, request));
  if (!request.body.empty()) TRY(inflate(request, bytes_max));
  return read_request_body(realm, route, request);
}

Result<Value> read_request_body(Realm& realm, const Route& route, const HttpRequest& request) {
  if (!has_body(route, request)) return Value::null();
  const HeaderValue type = type_of(request);
  Result<Value> body = read_body(realm, request.body, type);
  if (!body && body.error().code == ErrorCode::invalid)
    return invalid("Malformed {} body: {}", type.main, body.error().message);
  return body;
}

}  // namespace easel
