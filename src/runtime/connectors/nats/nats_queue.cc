#include <functional>

#include "base/text.h"
#include "runtime/connectors/nats/nats_pool.h"
#include "runtime/connectors/nats/nats_reader.h"
#include "runtime/connectors/nats/nats_subjects.h"
#include "runtime/connectors/queue/message_queue.h"
#include "runtime/connectors/variant.h"

namespace easel {
namespace {

using Answer = std::function<Result<>(NatsClient&, const std::vector<std::string>&)>;

// A change of subjects may have deleted a message's consumer. Such a message needs no answer.
Result<> answer_each(NatsClient& client, const std::vector<std::string>& receipts,
                     const Answer& answer) {
  for (const std::string& receipt : receipts) {
    Result<> answered = answer(client, {receipt});
    if (answered) continue;
    const bool is_unheard = answered.error().code == ErrorCode::unavailable;
    if (!is_unheard || !TRY(nats_reader::is_orphan(client, receipt))) return answered;
  }
  return {};
}

class NatsQueue : public MessageQueue {
 public:
  NatsQueue(EventLoop& loop, const Json& settings)
      : MessageQueue(loop, settings), pool_(loop, settings) {}

  Task<Result<>> test() override { return pool_.run<void>(&NatsClient::check_jetstream); }

  Task<Result<>> check(QueueSource source) override {
    CO_TRY(co_await describe(std::move(source)));
    co_return Result<>();
  }

  Task<Result<>> prepare(QueueSource source) override {
    consumers_ = CO_TRY(co_await pool_.run<NatsConsumers>(
        [source](NatsClient& client) { return prepare_consumers(client, source); }));
    co_return Result<>();
  }

  Task<Result<std::vector<Delivery>>> fetch(QueueSource source, FetchRequest request) override {
    if (consumers_.empty()) CO_TRY(co_await prepare(source));
    Result<std::vector<Delivery>> deliveries = co_await pool_.run<std::vector<Delivery>>(
        [source, request, consumers = consumers_, rotation = fetches_++](NatsClient& client) {
          return nats_reader::fetch(client, source, consumers, request, rotation);
        });
    // Preparing again makes a lost consumer anew, and tells a lost stream from a lost connection.
    if (!deliveries) consumers_.clear();
    co_return deliveries;
  }

  Task<Result<>> acknowledge(QueueSource, std::vector<std::string> receipts) override {
    return pool_.run<void>([receipts](NatsClient& client) {
      return answer_each(client, receipts, nats_reader::acknowledge);
    });
  }

  Task<Result<>> release(std::vector<std::string> receipts, Milliseconds delay) override {
    return pool_.run<void>([receipts, delay](NatsClient& client) {
      return answer_each(client, receipts, [delay](NatsClient& same, const auto& some) {
        return nats_reader::release(same, some, delay);
      });
    });
  }

  Task<Result<Lag>> lag(QueueSource source) override {
    if (consumers_.empty()) CO_TRY(co_await prepare(source));
    co_return co_await pool_.run<Lag>([source, consumers = consumers_](NatsClient& client) {
      return nats_reader::lag(client, source, consumers);
    });
  }

  Task<Result<bool>> leads_to(QueueSource source, std::string destination) override {
    const Json stream = CO_TRY(co_await describe(source));
    const auto takes_it = [&](const Json& filter) {
      return nats_subjects::covers(plain_text(filter), destination);
    };
    co_return std::ranges::any_of(member(stream.at("config"), "subjects"), takes_it) &&
        (source.subjects.empty() || std::ranges::any_of(source.subjects, takes_it));
  }

  Task<Result<>> remove(Message message, Json receipt) override {
    return pool_.run<void>([message, receipt](NatsClient& client) {
      return client.remove(text_member(receipt, "stream"), integer_member(receipt, "seq"),
                           message.payload.text);
    });
  }

 private:
  Task<Result<Json>> describe(QueueSource source) {
    return pool_.run<Json>(
        [source](NatsClient& client) { return describe_stream(client, source); });
  }

  Task<Result<Receipts>> deliver(std::vector<Message> messages) override {
    return pool_.publish(std::move(messages), timeout_, &NatsClient::publish);
  }

  NatsPool pool_;
  // Of the one source that a trigger reads through this object. Empty until it is prepared.
  NatsConsumers consumers_;
  std::size_t fetches_ = 0;
};

Result<> check(const Json& settings) {
  const std::vector<std::string> servers = nats_servers(settings);
  if (servers.empty()) return invalid_field("servers", "is required");
  for (const std::string& server : servers) {
    const std::string scheme = to_lower(server.substr(0, server.find("://")));
    if (server.contains("://") && scheme != "nats" && scheme != "tls")
      return invalid_field("servers", "an address starts with nats:// or tls://");
  }
  return {};
}

std::vector<std::string> unread(const Json& settings) {
  if (is_blank(member(settings, "user"))) return {"pass"};
  return {};
}

}  // namespace

Variant nats_variant() {
  return {.group = Group::queue,
          .name = "NATS",
          .settings = {required("servers", schema::text(), "With commas between them."),
                       optional("tls", schema::boolean()), optional("token", schema::text()),
                       optional("user", schema::text()), optional("pass", schema::text()),
                       optional("creds", schema::text(), "The content of a credentials file."),
                       timeout_setting("sendTimeoutMs"),
                       optional("dlqSubject", schema::text(), "Where triggers send dead letters."),
                       optional("monitoringEndpoint", schema::text()).hidden(),
                       optional("account", schema::text()).hidden()},
          .make = make_connector<NatsQueue>,
          .check = check,
          .unread = unread};
}

}  // namespace easel
