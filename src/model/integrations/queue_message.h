#pragma once

#include "model/integrations/queue_source.h"

namespace easel {

// A delivery in the form that the store keeps and that runs read, in which all is text.
struct QueueMessage {
  static QueueMessage of(const Delivery& delivery);
  Delivery to_delivery() const;

  bool has_binary_payload() const { return binary && *binary == true; }
  // As a run gets it: parsed, if it is JSON.
  Json data() const;

  std::string id;
  std::string receipt;
  Json meta;
  std::optional<ConsumerPosition> position;  // only from NATS
  // The payload, or a Redis entry's fields as a JSON object. What is not UTF-8 is in it as base64.
  std::string text;
  // True for a payload in base64, or else the names of the entry's fields that are.
  std::optional<Json> binary;
  // Each field's name and value in base64, where `text` and `meta` do not give them back exactly.
  std::vector<std::vector<std::string>> fields;

  EASEL_MEMBERS(id, receipt, meta, position, text, binary, fields)
};

// Where a broker keeps a dead letter.
struct DeadLetterCopy {
  std::string destination;
  Json receipt;

  EASEL_MEMBERS(destination, receipt)
};

}  // namespace easel
