#pragma once

// A JetStream stream, read through a durable pull consumer. These calls block.

#include <cstdint>
#include <string>
#include <vector>

#include "connectors/nats/nats_client.h"
#include "connectors/queue/queue_source.h"

namespace easel::nats_reader {

Result<> check(NatsClient& client, const QueueSource& source);
Result<> prepare(NatsClient& client, const QueueSource& source);
Result<std::vector<Delivery>> fetch(NatsClient& client, const QueueSource& source,
                                    const FetchRequest& request);
Result<> acknowledge(NatsClient& client, const std::vector<std::string>& receipts);
Result<> release(NatsClient& client, const std::vector<std::string>& receipts);
Result<std::int64_t> lag(NatsClient& client, const QueueSource& source);

}  // namespace easel::nats_reader
