#pragma once

#include "connectors/connector.h"
#include "connectors/datum.h"
#include "connectors/kv/key_value_store.h"
#include "connectors/queue/queue_source.h"

namespace easel {

struct Message {
  std::string destination;
  Datum payload;
  Json headers = Json::object();  // each value is text
  Json options = Json::object();
};

// For each message, the broker's receipt or the reason that there is none.
using Receipts = std::vector<Result<Json>>;

// The group `queue`.
class MessageQueue : public Connector {
 public:
  static constexpr Group group = Group::queue;

  MessageQueue(EventLoop& loop, const Json& settings)
      : loop_(loop), timeout_(number_setting(settings, "sendTimeoutMs", 0)) {}

  // Waits for the broker to confirm each, and never retries.
  Task<Receipts> send(std::vector<Message> messages);
  // For a broker that takes Redis's commands.
  virtual Task<Result<Json>> run(Command command);

  // For triggers. A source that does not exist fails as `not_found`.
  virtual Task<Result<>> check(QueueSource /*source*/) { return test(); }
  // Makes the consumer group, unless it is there.
  virtual Task<Result<>> prepare(QueueSource source) = 0;
  // Waits only for the first message.
  virtual Task<Result<std::vector<Delivery>>> fetch(QueueSource source, FetchRequest request) = 0;
  virtual Task<Result<>> acknowledge(QueueSource source, std::vector<std::string> receipts) = 0;
  // For a broker that can bring unacknowledged messages back sooner than `claim_idle`.
  virtual Task<Result<>> release(std::vector<std::string> /*receipts*/) {
    return ready(Result<>());
  }
  // How many messages the group has not had yet.
  virtual Task<Result<std::int64_t>> lag(QueueSource source) = 0;

 protected:
  // A failure stands for all of the messages.
  virtual Task<Result<Receipts>> deliver(std::vector<Message> messages) = 0;

  EventLoop& loop_;
  Milliseconds timeout_;
};

// The option `maxLen`: how many of a stream's newest messages to keep.
std::optional<std::int64_t> stream_length_max(const Message& message);

}  // namespace easel
