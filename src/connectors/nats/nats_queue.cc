#include "base/limits.h"
#include "base/text.h"
#include "connectors/nats/nats_reader.h"
#include "connectors/pool.h"
#include "connectors/queue/message_queue.h"
#include "connectors/variant.h"
#include "net/helper_thread.h"

namespace easel {
namespace {

class NatsConnection {
 public:
  static Task<Result<std::unique_ptr<NatsConnection>>> open(EventLoop& loop, Json settings) {
    auto connection = std::make_unique<NatsConnection>(loop, std::move(settings));
    CO_TRY(co_await connection->run<void>(
        [](NatsClient& client, HelperThread::Abandoned) { return client.connect(); }));
    co_return connection;
  }

  NatsConnection(EventLoop& loop, Json settings)
      : thread_(loop), client_(std::make_shared<NatsClient>(std::move(settings))) {}
  ~NatsConnection() {
    thread_.post([client = std::move(client_)] {});  // closing blocks too
  }

  template <class T>
  Task<Result<T>> run(std::function<Result<T>(NatsClient&, HelperThread::Abandoned)> job) {
    is_running_ = true;
    Result<T> result =
        co_await thread_.run<T>([client = client_, job](HelperThread::Abandoned abandoned) {
          return job(*client, abandoned);
        });
    is_running_ = false;
    co_return result;
  }

  bool is_clean() const { return !is_running_; }
  bool is_alive() const { return client_->is_connected(); }

 private:
  HelperThread thread_;
  std::shared_ptr<NatsClient> client_;
  bool is_running_ = false;
};

class NatsQueue : public MessageQueue {
 public:
  NatsQueue(EventLoop& loop, const Json& settings)
      : MessageQueue(loop, settings),
        pool_(loop, limits::connections_per_pool_default,
              [&loop, settings] { return NatsConnection::open(loop, settings); }) {}

  Task<Result<>> test() override { return with_client<void>(&NatsClient::check_jetstream); }

  Task<Result<>> check(QueueSource source) override {
    return with_client<void>(
        [source](NatsClient& client) { return nats_reader::check(client, source); });
  }
  Task<Result<>> prepare(QueueSource source) override {
    return with_client<void>(
        [source](NatsClient& client) { return nats_reader::prepare(client, source); });
  }
  Task<Result<std::vector<Delivery>>> fetch(QueueSource source, FetchRequest request) override {
    return with_client<std::vector<Delivery>>([source, request](NatsClient& client) {
      return nats_reader::fetch(client, source, request);
    });
  }
  Task<Result<>> acknowledge(QueueSource, std::vector<std::string> receipts) override {
    return with_client<void>(
        [receipts](NatsClient& client) { return nats_reader::acknowledge(client, receipts); });
  }
  Task<Result<>> release(std::vector<std::string> receipts) override {
    return with_client<void>(
        [receipts](NatsClient& client) { return nats_reader::release(client, receipts); });
  }
  Task<Result<std::int64_t>> lag(QueueSource source) override {
    return with_client<std::int64_t>(
        [source](NatsClient& client) { return nats_reader::lag(client, source); });
  }

 private:
  template <class T>
  Task<Result<T>> with_client(std::function<Result<T>(NatsClient&)> job) {
    const auto connection = CO_TRY(co_await pool_.acquire());
    co_return co_await connection->template run<T>(
        [job](NatsClient& client, HelperThread::Abandoned) { return job(client); });
  }
  Task<Result<Receipts>> deliver(std::vector<Message> messages) override {
    // A little early, so that the receipts of a batch that runs out of time are not lost with it.
    const Instant deadline = Clock::now() + (timeout_ * 19 / 20);
    const auto connection = CO_TRY(co_await pool_.acquire());
    const auto job = [messages = std::move(messages), deadline](NatsClient& client,
                                                                HelperThread::Abandoned abandoned) {
      Receipts receipts;
      for (std::size_t i = 0; i < messages.size() && !abandoned; ++i)
        receipts.push_back(client.publish(messages[i], deadline));
      return Result<Receipts>(std::move(receipts));
    };
    co_return co_await connection->run<Receipts>(job);
  }

  Pool<NatsConnection> pool_;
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
