#pragma once

#include <string>
#include <vector>

#include "base/clock.h"
#include "base/json.h"
#include "base/members.h"
#include "base/net/http_message.h"

namespace easel {

// Where a trigger reads, and as which group of consumers.
struct QueueSource {
  std::string stream;
  std::string group;
  std::string consumer;
  bool starts_at_beginning = false;
  Milliseconds claim_idle{};          // after this, an unacknowledged message comes again
  std::vector<std::string> subjects;  // for NATS; all if empty
  // A NATS consumer that another program made keeps its own settings, but for those that are given.
  bool is_own_group = false;
  bool is_claim_idle_given = false;

  EASEL_MEMBERS(stream, group, consumer, starts_at_beginning, claim_idle, subjects, is_own_group,
                is_claim_idle_given)
};

struct FetchRequest {
  std::size_t count = 1;
  Milliseconds wait{};
  // Also gives what this consumer had taken before a restart.
  bool is_first = false;

  EASEL_MEMBERS(count, wait, is_first)
};

// On a dead letter: why its run failed. Redis has no headers, so there it is a field.
inline constexpr const char* dead_letter_header = "Easel-Error";

// Where a delivery stands among those of a NATS consumer.
struct ConsumerPosition {
  std::string consumer;       // with its stream
  std::int64_t sequence = 0;  // it counts every delivery, and starts anew with the consumer
  std::int64_t sent_at_ns = 0;

  EASEL_MEMBERS(consumer, sequence, sent_at_ns)
};

struct Delivery {
  std::string id;       // the same each time that the message comes
  std::string receipt;  // by which it is acknowledged
  // Both are bytes, exactly as the broker has them. A Redis entry has fields and no payload, and
  // the fields of other messages are their headers.
  std::optional<std::string> payload;
  std::vector<NamedText> fields;
  Json meta;  // topic, offset, headers, timestamp and deliveryCount
  std::optional<ConsumerPosition> position;
};

// How many messages a group has not had yet. Nothing where the broker cannot tell.
using Lag = std::optional<std::int64_t>;

}  // namespace easel
