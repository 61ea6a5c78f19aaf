#pragma once

#include <string>
#include <vector>

#include "runtime/connectors/nats/nats_client.h"

namespace easel {

// The streams of one embedded queue, as a cluster has them: subjects of one JetStream stream, which
// is made at first use. These calls block.
class SharedStreams {
 public:
  // The settings are those of a NATS integration, with that stream's name as `space`, and its
  // `replicas`.
  explicit SharedStreams(const Json& settings);

  Result<> ensure(NatsClient& client) const;
  // Makes the stream and the group, where NATS has lost them.
  Result<> remake(NatsClient& client, QueueSource source) const;
  Result<> drop(NatsClient& client) const;
  // Gives the receipt, as the embedded queue would.
  Result<Json> append(NatsClient& client, const Message& message, Instant deadline) const;
  Result<std::vector<Delivery>> fetch(NatsClient& client, const QueueSource& source,
                                      const FetchRequest& request) const;
  Result<> prepare(NatsClient& client, const QueueSource& source) const;
  Result<Lag> lag(NatsClient& client, const QueueSource& source) const;
  Result<> remove(NatsClient& client, const Message& message, const Json& receipt) const;

 private:
  // The source by JetStream's names.
  QueueSource locate(QueueSource source) const;
  std::string subject_of(const std::string& stream) const;

  std::string name_;
  std::int64_t replicas_;
};

}  // namespace easel
