#include "base/text.h"
#include "connectors/nats/nats_pool.h"
#include "connectors/nats/nats_reader.h"
#include "connectors/queue/message_queue.h"
#include "connectors/variant.h"

namespace easel {
namespace {

class NatsQueue : public MessageQueue {
 public:
  NatsQueue(EventLoop& loop, const Json& settings)
      : MessageQueue(loop, settings), pool_(loop, settings) {}

  Task<Result<>> test() override { return pool_.run<void>(&NatsClient::check_jetstream); }

  Task<Result<>> check(QueueSource source) override {
    return pool_.run<void>(
        [source](NatsClient& client) { return nats_reader::check(client, source); });
  }
  Task<Result<>> prepare(QueueSource source) override {
    return pool_.run<void>(
        [source](NatsClient& client) { return nats_reader::prepare(client, source); });
  }
  Task<Result<std::vector<Delivery>>> fetch(QueueSource source, FetchRequest request) override {
    return pool_.run<std::vector<Delivery>>([source, request](NatsClient& client) {
      return nats_reader::fetch(client, source, request);
    });
  }
  Task<Result<>> acknowledge(QueueSource, std::vector<std::string> receipts) override {
    return pool_.run<void>(
        [receipts](NatsClient& client) { return nats_reader::acknowledge(client, receipts); });
  }
  Task<Result<>> release(std::vector<std::string> receipts) override {
    return pool_.run<void>(
        [receipts](NatsClient& client) { return nats_reader::release(client, receipts); });
  }
  Task<Result<std::int64_t>> lag(QueueSource source) override {
    return pool_.run<std::int64_t>(
        [source](NatsClient& client) { return nats_reader::lag(client, source); });
  }

 private:
  Task<Result<Receipts>> deliver(std::vector<Message> messages) override {
    return pool_.publish(std::move(messages), timeout_, &NatsClient::publish);
  }

  NatsPool pool_;
};

Result<> check(const Json& settings) {
  return trim(replace_all(text_member(settings, "servers"), ",", "")).empty()
             ? invalid("servers: is required")
             : Result<>();
}

}  // namespace

Variant nats_variant() {
  return {.group = Group::queue,
          .name = "NATS",
          .settings = {required("servers", shape::text(), "With commas between them."),
                       optional("tls", shape::boolean()), optional("token", shape::text()),
                       optional("user", shape::text()), optional("pass", shape::text()),
                       optional("creds", shape::text(), "The content of a credentials file."),
                       timeout_setting("sendTimeoutMs"),
                       optional("dlqSubject", shape::text(), "Where triggers send dead letters."),
                       optional("monitoringEndpoint", shape::text()).hidden(),
                       optional("account", shape::text()).hidden()},
          .make = make_connector<NatsQueue>,
          .check = check};
}

}  // namespace easel
