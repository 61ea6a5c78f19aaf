#include "runtime/engine/http_values.h"

#include "base/net/body_text.h"

namespace easel {
namespace {

void suggest_type(Headers& headers, std::string_view type) {
  if (!headers.contains("Content-Type")) headers.add("Content-Type", type);
}

Result<std::string> encode_binary_or_json(Realm& realm, const Value& body, Headers& headers) {
  if (auto binary = TRY(realm.as_binary(body))) {
    TRY(check_header("Content-Type", binary->media_type));
    suggest_type(headers,
                 binary->media_type.empty() ? "application/octet-stream" : binary->media_type);
    return std::move(binary->bytes);
  }
  suggest_type(headers, json_content_type);
  return realm.to_json(body);
}

// What JSON makes of a FormData, a Response, a Map or a function. Asking the prelude only about
// these keeps it off the path of ordinary bodies.
bool may_have_lost_content(const Value& body, std::string_view json) {
  return body.is_object() && !body.is_unparsed_json() && (json == "{}" || json == "null");
}

// `encoded` is an `Encoded` of prelude/src/libraries/http/outgoing.ts.
Result<std::string> content_of(Realm& realm, const Value& encoded) {
  const Value content = TRY(realm.get(encoded, "content"));
  return content.is_text() ? content.as_text() : TRY(realm.as_binary(content)).value().bytes;
}

Result<Headers> headers_of(Realm& realm, const Value& encoded) {
  Headers headers;
  for (const Json& pair : TRY(parse_json(TRY(realm.to_json(TRY(realm.get(encoded, "headers"))))))) {
    const std::string name = plain_text(pair.at(0));
    const std::string value = plain_text(pair.at(1));
    TRY(check_header(name, value));
    if (!is_framing_header(name)) headers.add(name, value);
  }
  return headers;
}

Result<Value> checked_value(Realm& realm, const Value& values, const std::string& name) {
  const Value value = TRY(realm.get_own(values, name));
  return value.is_undefined() ? Value::text("") : value;
}

}  // namespace

Result<Value> path_value(Realm& realm, const Exchange& exchange, const std::string& name) {
  if (exchange.checked_params.is_object())
    return checked_value(realm, exchange.checked_params, name);
  return Value::text(exchange.path_param(name));
}

Result<Value> query_value(Realm& realm, const Exchange& exchange, const std::string& name) {
  if (exchange.checked_query.is_object()) return checked_value(realm, exchange.checked_query, name);
  std::vector<Value> values;
  for (std::string& text : exchange.query_values(name))
    values.push_back(Value::text(std::move(text)));
  if (values.size() > 1) return realm.make_array(values);
  return values.empty() ? Value::text("") : values.front();
}

Result<Value> decode_answer(Realm& realm, std::string bytes, std::string_view content_type) {
  if (bytes.empty()) return Value::null();
  const HeaderValue type(content_type);
  const bool may_be_json = type.main.empty() || is_json_type(type.main);
  if (!is_text_body(bytes, type)) return Value::bytes(std::move(bytes));
  std::string text = TRY(body_text(bytes, type, BadBytes::replace));
  if (may_be_json) {
    if (auto parsed = realm.parse_json(text)) return parsed;
  }
  return Value::text(std::move(text));
}

Result<std::string> encode_request_body(Realm& realm, const Value& body, Headers& headers) {
  if (body.is_text()) {
    std::string text = body.as_text();
    suggest_type(headers, Json::accept(text) ? json_content_type : "text/plain; charset=utf-8");
    return text;
  }
  const std::string given_type(headers.get("Content-Type"));
  const std::string type = HeaderValue(given_type).main;
  const bool wants_form =
      type == "application/x-www-form-urlencoded" || type == "multipart/form-data";
  if (!wants_form || !body.is_object()) {
    std::string bytes = TRY(encode_binary_or_json(realm, body, headers));
    if (!may_have_lost_content(body, bytes)) return bytes;
  }
  const Value encoded = TRY(realm.encode_request_body(body, given_type));
  const Headers chosen = TRY(headers_of(realm, encoded));
  if (chosen.contains("Content-Type")) headers.set("Content-Type", chosen.get("Content-Type"));
  return content_of(realm, encoded);
}

Result<> set_reply_body(Realm& realm, const Value& body, HttpResponse& reply) {
  const bool has_own_type = reply.headers.contains("Content-Type");
  reply.body = body.is_text() && has_own_type
                   ? body.as_text()
                   : TRY(encode_binary_or_json(realm, body, reply.headers));
  if (!may_have_lost_content(body, reply.body)) return {};
  const Value encoded = TRY(realm.encode_reply_body(body));
  if (encoded.is_undefined()) return {};

  reply.body = TRY(content_of(realm, encoded));
  if (!has_own_type) reply.headers.remove("Content-Type");
  const Headers set_by_blocks = reply.headers;
  const Headers own = TRY(headers_of(realm, encoded));
  for (const auto& [name, value] : own.entries()) {
    if (name == "set-cookie" || !set_by_blocks.contains(name)) reply.headers.add(name, value);
  }
  suggest_type(reply.headers, "application/octet-stream");
  // A Response that failed must not go out as a success.
  const Value status = TRY(realm.get(encoded, "status"));
  if (reply.status == 200 && status.is_number())
    reply.status = static_cast<int>(status.as_number());
  return {};
}

}  // namespace easel
