#include "connectors/nats/nats_reader.h"

#include <algorithm>

#include "base/limits.h"
#include "base/text.h"

namespace easel::nats_reader {
namespace {

using std::chrono::nanoseconds;

std::string consumer_of(const QueueSource& source) { return source.stream + "." + source.group; }

Result<> answer(NatsClient& client, const std::vector<std::string>& receipts,
                const std::string& verdict) {
  for (const std::string& receipt : receipts) TRY(client.request(receipt, verdict));
  return {};
}

bool matches(std::string_view subject, std::string_view filter) {
  const std::vector<std::string_view> tokens = split(subject, '.');
  const std::vector<std::string_view> wanted = split(filter, '.');
  for (std::size_t i = 0; i < std::min(tokens.size(), wanted.size()); ++i) {
    if (wanted[i] == ">") return true;
    if (wanted[i] != "*" && wanted[i] != tokens[i]) return false;
  }
  return tokens.size() == wanted.size();
}

// The address for the acknowledgement is
// $JS.ACK.[domain.account.]stream.consumer.count.sequence._.time._
Delivery to_delivery(NatsMessage message) {
  const std::vector<std::string_view> tokens = split(message.reply, '.');
  const auto number = [&](std::size_t index) {
    return std::stoll(std::string(tokens.at(index + (tokens.size() > 9 ? 6 : 4))));
  };
  const Timestamp time(std::chrono::floor<Milliseconds>(nanoseconds(number(3))));
  // With the time, since a stream that is made anew counts from 1 again.
  return {fmt::format("{}-{}", number(1), number(3)),
          message.reply,
          std::move(message.data),
          {{"topic", message.subject},
           {"offset", number(1)},
           {"headers", std::move(message.headers)},
           {"timestamp", to_iso(time)},
           {"deliveryCount", number(0)}}};
}

}  // namespace

Result<> check(NatsClient& client, const QueueSource& source) {
  const Result<Json> info = client.call("STREAM.INFO." + source.stream);
  if (info) return {};
  return info.error().code == ErrorCode::not_found
             ? fail(ErrorCode::not_found, "the JetStream stream {} does not exist", source.stream)
             : Failure(info.error());
}

Result<> prepare(NatsClient& client, const QueueSource& source) {
  TRY(check(client, source));
  const Result<Json> existing = client.call("CONSUMER.INFO." + consumer_of(source));
  if (!existing && existing.error().code != ErrorCode::not_found) return Failure(existing.error());
  Json config = existing ? existing->at("config")
                         : Json{{"durable_name", source.group},
                                {"ack_policy", "explicit"},
                                {"deliver_policy", source.starts_at_beginning ? "all" : "new"},
                                {"ack_wait", nanoseconds(source.claim_idle).count()},
                                {"max_ack_pending", -1}};
  // Before 2.10 a consumer has only one filter, so fetch() applies several.
  const std::string filter = source.subjects.size() == 1 ? source.subjects.front() : "";
  if (existing && text_member(config, "filter_subject") == filter) return {};
  config["filter_subject"] = filter;
  TRY(client.call("CONSUMER.DURABLE.CREATE." + consumer_of(source),
                  {{"stream_name", source.stream}, {"config", std::move(config)}}));
  return {};
}

Result<std::vector<Delivery>> fetch(NatsClient& client, const QueueSource& source,
                                    const FetchRequest& request) {
  const std::string next = "$JS.API.CONSUMER.MSG.NEXT." + consumer_of(source);
  const auto pull = [&](std::size_t count, Milliseconds wait) {
    Json body = {{"batch", count}};
    if (wait > Milliseconds()) {
      body["expires"] = nanoseconds(wait).count();
    } else {
      body["no_wait"] = true;
    }
    return client.collect(next, to_text(body), count, wait);
  };
  Result<std::vector<NatsMessage>> messages = pull(1, request.wait);
  if (!messages) {
    TRY(prepare(client, source));  // this tells a lost stream from a lost connection
    return Failure(messages.error());
  }
  if (!messages->empty() && request.count > 1)
    std::ranges::move(pull(request.count - 1, {}).value_or(std::vector<NatsMessage>()),
                      std::back_inserter(*messages));

  std::vector<Delivery> deliveries;
  std::vector<std::string> unwanted;
  for (NatsMessage& message : *messages) {
    const auto takes_it = [&](const std::string& filter) {
      return matches(message.subject, filter);
    };
    if (source.subjects.empty() || std::ranges::any_of(source.subjects, takes_it)) {
      deliveries.push_back(to_delivery(std::move(message)));
    } else {
      unwanted.push_back(message.reply);
    }
  }
  TRY(acknowledge(client, unwanted));
  return deliveries;
}

Result<> acknowledge(NatsClient& client, const std::vector<std::string>& receipts) {
  return answer(client, receipts, "+ACK");
}

Result<> release(NatsClient& client, const std::vector<std::string>& receipts) {
  // With a delay, so that a message which is never committed does not spin.
  const std::string refusal =
      "-NAK " + to_text({{"delay", nanoseconds(limits::queue_poll_wait).count()}});
  return answer(client, receipts, refusal);
}

Result<std::int64_t> lag(NatsClient& client, const QueueSource& source) {
  return integer_member(TRY(client.call("CONSUMER.INFO." + consumer_of(source))), "num_pending");
}

}  // namespace easel::nats_reader
