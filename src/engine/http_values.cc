#include "engine/http_values.h"

#include "base/charset.h"
#include "engine/conversions.h"
#include "net/header_value.h"
#include "net/url.h"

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

Result<std::string> encode_form(Realm& realm, const Value& form) {
  std::vector<std::string> pairs;
  for (const auto& [name, value] : TRY(realm.entries(form))) {
    const std::vector<Value> items =
        realm.is_array(value) ? TRY(realm.items(value)) : std::vector{value};
    for (const Value& item : items) {
      if (item.is_nullish()) continue;
      const std::string text = TRY(to_text_or_json(realm, item));
      pairs.push_back(percent_encode(name) + "=" + percent_encode(text));
    }
  }
  return join(pairs, "&");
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
  if (!may_be_json && !is_text_type(type.main) && type.find("charset") == nullptr)
    return Value::bytes(std::move(bytes));

  std::string text(without_bom(TRY(decode_text(bytes, type.get("charset"), BadBytes::replace))));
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
  const bool wants_form =
      HeaderValue(headers.get("Content-Type")).main == "application/x-www-form-urlencoded";
  if (wants_form && body.is_object() && !TRY(realm.as_binary(body)))
    return encode_form(realm, body);
  return encode_binary_or_json(realm, body, headers);
}

Result<std::string> encode_reply_body(Realm& realm, const Value& body, Headers& headers) {
  if (body.is_text() && headers.contains("Content-Type")) return body.as_text();
  return encode_binary_or_json(realm, body, headers);
}

}  // namespace easel
