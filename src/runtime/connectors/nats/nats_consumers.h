// The durable consumers through which a group reads a JetStream stream. Before NATS 2.10 a consumer
// has only one filter, so a group has one for each of its subjects. These calls block.

#pragma once

#include "model/integrations/queue_source.h"
#include "runtime/connectors/nats/nats_client.h"

namespace easel {

struct NatsConsumer {
  std::string name;
  std::string filter;
  // The most that it lets one pull ask for.
  std::size_t batch_max = std::numeric_limits<std::size_t>::max();
  Milliseconds wait_max = Milliseconds::max();
};

// The oldest comes first.
using NatsConsumers = std::vector<NatsConsumer>;

// As STREAM.INFO gives it. Fails as `not_found` if there is none.
Result<Json> describe_stream(NatsClient& client, const QueueSource& source);

// Makes, changes and deletes consumers until they fit the source. Each goes on from where those
// that it replaces had got to.
Result<NatsConsumers> prepare_consumers(NatsClient& client, const QueueSource& source);

}  // namespace easel
