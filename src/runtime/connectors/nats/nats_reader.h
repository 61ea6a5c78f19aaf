// A JetStream stream, read through durable pull consumers. These calls block.

#pragma once

#include "runtime/connectors/nats/nats_consumers.h"

namespace easel::nats_reader {

// `rotation` chooses the consumer to start with, so that none has to wait for another's backlog.
Result<std::vector<Delivery>> fetch(NatsClient& client, const QueueSource& source,
                                    const NatsConsumers& consumers, const FetchRequest& request,
                                    std::size_t rotation = 0);
// Both fail as `unavailable` where a receipt's consumer does not answer.
Result<> acknowledge(NatsClient& client, const std::vector<std::string>& receipts);
Result<> release(NatsClient& client, const std::vector<std::string>& receipts,
                 Milliseconds delay = {});
// True if the consumer that gave the receipt has been deleted.
Result<bool> is_orphan(NatsClient& client, const std::string& receipt);
Result<Lag> lag(NatsClient& client, const QueueSource& source, const NatsConsumers& consumers);

}  // namespace easel::nats_reader
