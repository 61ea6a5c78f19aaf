#include "runtime/connectors/datum.h"

#include "base/text.h"

namespace easel {

Datum Datum::of(const Json& json) {
  if (json.is_null()) return {};
  if (is_long_integer(json)) return {Type::integer, to_text(json)};
  if (json.is_string()) return of_text(json.get<std::string>());
  if (json.is_boolean()) return {Type::boolean, to_text(json)};
  if (json.is_structured()) return {Type::json, to_text(json)};
  return {json.is_number_float() ? Type::real : Type::integer, to_text(json)};
}

Datum Datum::of_revived(const Json& json) {
  const Json& data = member(json, "data");
  const auto is_byte = [](const Json& item) { return item.is_number_unsigned() && item <= 255; };
  if (text_member(json, "type") != "Buffer" || !data.is_array() ||
      !std::ranges::all_of(data, is_byte)) {
    return of(json);
  }
  const auto bytes = data.get<std::vector<unsigned char>>();
  return {Type::bytes, std::string(bytes.begin(), bytes.end())};
}

std::string Datum::to_json() const {
  return type == Type::text || type == Type::bytes ? to_text(text) : text;
}

std::string Datum::to_json_document() const {
  const bool is_document = type == Type::text &&
                           (trim(text).starts_with('{') || trim(text).starts_with('[')) &&
                           Json::accept(text);
  return is_document ? text : to_json();
}

}  // namespace easel
