#pragma once

// A Redis stream, read through a consumer group.

#include <cstdint>
#include <string>
#include <vector>

#include "model/integrations/queue_source.h"
#include "runtime/connectors/redis/redis_client.h"

namespace easel::redis_reader {

Task<Result<>> prepare(RedisClient& client, QueueSource source);
Task<Result<std::vector<Delivery>>> fetch(RedisClient& client, QueueSource source,
                                          FetchRequest request);
Task<Result<>> acknowledge(RedisClient& client, QueueSource source,
                           std::vector<std::string> receipts);
Task<Result<Lag>> lag(RedisClient& client, QueueSource source);

}  // namespace easel::redis_reader
