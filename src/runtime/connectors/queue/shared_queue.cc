#include "runtime/connectors/queue/shared_queue.h"

#include <functional>

#include "runtime/connectors/nats/nats_pool.h"
#include "runtime/connectors/nats/nats_reader.h"
#include "runtime/connectors/nats/shared_streams.h"

namespace easel {
namespace {

// Keeps only JetStream's receipts. The others are from before the move into the cluster, which
// settled their messages.
std::vector<std::string> those_of_jetstream(std::vector<std::string> receipts) {
  std::erase_if(receipts, [](const std::string& receipt) { return !receipt.starts_with("$JS."); });
  return receipts;
}

class SharedQueue : public MessageQueue {
 public:
  SharedQueue(EventLoop& loop, const Json& settings)
      : MessageQueue(loop, settings), streams_(settings), pool_(loop, settings) {}

  Task<Result<>> test() override {
    return pool_.run<void>(std::bind_front(&SharedStreams::ensure, streams_));
  }

  Task<Result<>> prepare(QueueSource source) override {
    return pool_.run<void>([streams = streams_, source](NatsClient& client) {
      return streams.prepare(client, source);
    });
  }

  Task<Result<std::vector<Delivery>>> fetch(QueueSource source, FetchRequest request) override {
    return pool_.run<std::vector<Delivery>>(
        [streams = streams_, source, request](NatsClient& client) {
          return streams.fetch(client, source, request);
        });
  }

  Task<Result<>> acknowledge(QueueSource source, std::vector<std::string> receipts) override {
    return pool_.run<void>(
        [streams = streams_, source,
         receipts = those_of_jetstream(std::move(receipts))](NatsClient& client) {
          Result<> done = nats_reader::acknowledge(client, receipts);
          if (done || done.error().code != ErrorCode::unavailable) return done;
          // No answer may mean that NATS has lost the group, so make it again and retry.
          if (Result<> made = streams.remake(client, source); !made) return made;
          return nats_reader::acknowledge(client, receipts);
        });
  }

  Task<Result<>> release(std::vector<std::string> receipts, Milliseconds delay) override {
    return pool_.run<void>(
        [receipts = those_of_jetstream(std::move(receipts)), delay](NatsClient& client) {
          return nats_reader::release(client, receipts, delay);
        });
  }

  Task<Result<>> remove(Message message, Json receipt) override {
    return pool_.run<void>([streams = streams_, message, receipt](NatsClient& client) {
      return streams.remove(client, message, receipt);
    });
  }

  Task<Result<Lag>> lag(QueueSource source) override {
    return pool_.run<Lag>(
        [streams = streams_, source](NatsClient& client) { return streams.lag(client, source); });
  }

 private:
  Task<Result<Receipts>> deliver(std::vector<Message> messages) override {
    return pool_.publish(std::move(messages), timeout_,
                         std::bind_front(&SharedStreams::append, streams_));
  }

  SharedStreams streams_;
  NatsPool pool_;
};

}  // namespace

std::unique_ptr<MessageQueue> make_shared_queue(EventLoop& loop, const Json& settings) {
  return std::make_unique<SharedQueue>(loop, settings);
}

}  // namespace easel
