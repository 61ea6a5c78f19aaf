#pragma once

#include <string>
#include <vector>

#include "base/clock.h"
#include "base/json.h"

namespace easel {

// Where a trigger reads, and as which group of consumers.
struct QueueSource {
  std::string stream;
  std::string group;
  std::string consumer;
  bool starts_at_beginning = false;
  Milliseconds claim_idle;            // after this, an unacknowledged message comes again
  std::vector<std::string> subjects;  // for NATS; all if empty
};

struct FetchRequest {
  std::size_t count = 1;
  Milliseconds wait;
  // Also gives what this consumer had taken before a restart.
  bool is_first = false;
};

// On a dead letter: why its run failed. Redis has no headers, so there it is a field.
inline constexpr const char* dead_letter_header = "Easel-Error";

struct Delivery {
  std::string id;       // the same each time that the message comes
  std::string receipt;  // by which it is acknowledged
  std::string text;
  Json meta;  // topic, offset, headers, timestamp and deliveryCount
};

}  // namespace easel
