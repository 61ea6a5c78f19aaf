#include "model/queues/delivery_json.h"

#include <set>

#include "base/charset.h"
#include "base/crypto.h"
#include "base/text.h"

namespace easel {
namespace {

std::vector<NamedText> pairs_of(const Json& object) {
  std::vector<NamedText> pairs;
  if (!object.is_object()) return pairs;
  for (const auto& [name, value] : object.items()) pairs.emplace_back(name, plain_text(value));
  return pairs;
}

void add_entry(const std::vector<NamedText>& fields, Json& message) {
  Json entry = Json::object();
  std::set<std::string> binary;
  for (const auto& [raw_name, value] : fields) {
    const std::string name = decode_text(raw_name, "", BadBytes::replace).value();
    const bool is_text = is_utf8(value);
    entry[name] = is_text ? value : to_base64(value);
    binary.erase(name);
    if (!is_text) binary.insert(name);
  }
  message["text"] = to_text(entry);
  if (!binary.empty()) message["binary"] = binary;
}

bool fits_an_object(const std::vector<NamedText>& fields) {
  std::set<std::string_view> names;
  return std::ranges::all_of(fields, [&](const NamedText& field) {
    return is_utf8(field.first) && is_utf8(field.second) && names.insert(field.first).second;
  });
}

}  // namespace

Json encode_delivery(const Delivery& delivery) {
  Json message = {{"id", delivery.id}, {"receipt", delivery.receipt}, {"meta", delivery.meta}};
  if (const std::optional<ConsumerPosition>& position = delivery.position) {
    message["position"] = {{"consumer", position->consumer},
                           {"sequence", position->sequence},
                           {"sentAtNs", position->sent_at_ns}};
  }
  if (!delivery.payload) {
    add_entry(delivery.fields, message);
  } else if (is_utf8(*delivery.payload)) {
    message["text"] = *delivery.payload;
  } else {
    merge_members(message, {{"text", to_base64(*delivery.payload)}, {"binary", true}});
  }
  if (fits_an_object(delivery.fields)) return message;
  for (const auto& [name, value] : delivery.fields)
    message["fields"].push_back(Json::array({to_base64(name), to_base64(value)}));
  return message;
}

Delivery decode_delivery(const Json& message) {
  Delivery delivery{.id = text_member(message, "id"),
                    .receipt = text_member(message, "receipt"),
                    .meta = member(message, "meta")};
  const std::string& text = text_member(message, "text");
  const bool is_entry = !delivery.meta.contains("headers");
  if (!is_entry)
    delivery.payload = flag_member(message, "binary") ? from_base64(text).value() : text;
  for (const Json& pair : member(message, "fields")) {
    delivery.fields.emplace_back(from_base64(plain_text(pair.at(0))).value(),
                                 from_base64(plain_text(pair.at(1))).value());
  }
  if (delivery.fields.empty())
    delivery.fields = pairs_of(is_entry ? parse_json(text).value() : delivery.meta.at("headers"));
  return delivery;
}

Json data_of(const Json& message) {
  const std::string& text = text_member(message, "text");
  return flag_member(message, "binary") ? Json(text) : parse_json(without_bom(text)).value_or(text);
}

}  // namespace easel
