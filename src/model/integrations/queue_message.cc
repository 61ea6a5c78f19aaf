#include "model/integrations/queue_message.h"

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

void add_entry(const std::vector<NamedText>& fields, QueueMessage& message) {
  Json entry = Json::object();
  std::set<std::string> binary;
  for (const auto& [raw_name, value] : fields) {
    const std::string name = decode_text(raw_name, "", BadBytes::replace).value();
    const bool is_text = is_utf8(value);
    entry[name] = is_text ? value : to_base64(value);
    binary.erase(name);
    if (!is_text) binary.insert(name);
  }
  message.text = to_text(entry);
  if (!binary.empty()) message.binary = Json(binary);
}

bool fits_an_object(const std::vector<NamedText>& fields) {
  std::set<std::string_view> names;
  return std::ranges::all_of(fields, [&](const NamedText& field) {
    return is_utf8(field.first) && is_utf8(field.second) && names.insert(field.first).second;
  });
}

}  // namespace

QueueMessage QueueMessage::of(const Delivery& delivery) {
  QueueMessage message{delivery.id, delivery.receipt, delivery.meta, delivery.position};
  if (!delivery.payload) {
    add_entry(delivery.fields, message);
  } else if (is_utf8(*delivery.payload)) {
    message.text = *delivery.payload;
  } else {
    message.text = to_base64(*delivery.payload);
    message.binary = Json(true);
  }
  if (fits_an_object(delivery.fields)) return message;
  for (const auto& [name, value] : delivery.fields)
    message.fields.push_back({to_base64(name), to_base64(value)});
  return message;
}

Delivery QueueMessage::to_delivery() const {
  Delivery delivery{.id = id, .receipt = receipt, .meta = meta};
  const bool is_entry = !meta.contains("headers");
  if (!is_entry) delivery.payload = has_binary_payload() ? from_base64(text).value() : text;
  for (const std::vector<std::string>& pair : fields)
    delivery.fields.emplace_back(from_base64(pair.at(0)).value(), from_base64(pair.at(1)).value());
  if (fields.empty())
    delivery.fields = pairs_of(is_entry ? parse_json(text).value() : meta.at("headers"));
  return delivery;
}

Json QueueMessage::data() const {
  return has_binary_payload() ? Json(text) : parse_json(without_bom(text)).value_or(text);
}

}  // namespace easel
