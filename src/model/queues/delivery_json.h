// A message as it goes between processes and into the store: {id, receipt, text, meta}. `text` is
// the payload, or a Redis entry's fields as a JSON object. What is not UTF-8 is in it as base64,
// and `binary` then lists those fields, or is true for a payload. Where all that does not give back
// the fields exactly, `fields` has them as pairs in base64. A message from NATS has a `position`:
// {consumer, sequence, sentAtNs}.

#pragma once

#include "model/queues/queue_source.h"

namespace easel {

Json encode_delivery(const Delivery& delivery);
Delivery decode_delivery(const Json& message);

// As a run gets it: parsed, if it is JSON.
Json data_of(const Json& message);

}  // namespace easel
