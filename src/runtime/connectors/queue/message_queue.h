#pragma once

#include "model/integrations/queue_source.h"
#include "runtime/connectors/connector.h"
#include "runtime/connectors/datum.h"
#include "runtime/connectors/kv/key_value_store.h"

namespace easel {

struct Message {
  std::string destination;
  Datum payload;
  Json headers = Json::object();  // each value is text
  Json options = Json::object();
  // Of a message that was read, and goes out again just as it came: see Delivery.
  std::vector<NamedText> fields;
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
  virtual Task<Result<>> release(std::vector<std::string> /*receipts*/, Milliseconds /*delay*/) {
    return ready(Result<>());
  }
  // Makes the fetches of this object that are waiting give nothing, where they wait for long.
  virtual void end_fetches() {}
  virtual Task<Result<Lag>> lag(QueueSource source) = 0;

  // True if a message that is sent there would come from the source.
  virtual Task<Result<bool>> leads_to(QueueSource source, std::string destination) {
    return ready(Result<bool>(destination == source.stream));
  }
  // Deletes a message that send() has given this receipt for, unless it is gone.
  virtual Task<Result<>> remove(Message message, Json receipt) = 0;

 protected:
  // A failure stands for all of the messages.
  virtual Task<Result<Receipts>> deliver(std::vector<Message> messages) = 0;

  EventLoop& loop_;
  Milliseconds timeout_;
};

// Its headers and its fields together, for a broker that keeps headers as JSON.
Json all_headers(const Message& message);

// The option `maxLen`: how many of a stream's newest messages to keep.
std::optional<std::int64_t> stream_length_max(const Message& message);

}  // namespace easel
