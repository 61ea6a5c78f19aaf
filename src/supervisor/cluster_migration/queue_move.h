#pragma once

#include "supervisor/store/store.h"

namespace easel {

// Whose queue it is. The store knows which of its messages have started a run already.
struct QueueOwner {
  Store& store;
  const IntegrationRecord& integration;
  Environment environment;
};

// `from` is an embedded queue's file, and `settings` are those of SharedStreams. Each group goes on
// where it was. Gives the number of messages.
Result<std::size_t> move_queue(Database& from, const Json& settings, const QueueOwner& owner);

}  // namespace easel
