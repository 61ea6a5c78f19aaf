#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "supervisor/triggers/queue_consumer.h"

namespace easel {

// How many messages a trigger has yet to take.
struct QueueLag {
  std::string trigger_id;
  Environment environment;
  std::int64_t messages;
};

// Asks all brokers at once, and leaves out those that fail or keep it waiting.
Task<std::vector<QueueLag>> measure_lags(EventLoop& loop, Workers& workers,
                                         std::vector<QueueLink> links);

}  // namespace easel
