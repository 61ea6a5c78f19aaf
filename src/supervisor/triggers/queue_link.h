#pragma once

#include "protocol/queues.h"
#include "supervisor/sessions/session.h"

namespace easel {

// One queue trigger in one environment, with all that a worker needs to reach its source.
struct QueueLink {
  static Result<QueueLink> of(Session& session, const Trigger& trigger, Environment environment);

  bool is_same_as(const QueueLink& other) const;

  Trigger trigger;
  Environment environment;
  QueueAddress address;
};

std::vector<std::string> receipts_of(const std::vector<QueueMessage>& messages);

}  // namespace easel
