#include "runtime/connectors/nats/nats_reader.h"

#include <algorithm>

#include "base/limits.h"
#include "base/text.h"
#include "runtime/connectors/nats/nats_subjects.h"

namespace easel::nats_reader {
namespace {

using std::chrono::nanoseconds;

// While one consumer is waited on, the others' messages wait this long at most.
constexpr Milliseconds consumer_wait{100};

Result<> answer(NatsClient& client, const std::vector<std::string>& receipts,
                const std::string& verdict) {
  for (const std::string& receipt : receipts) TRY(client.request(receipt, verdict));
  return {};
}

// A receipt is $JS.ACK.[domain.account.]stream.consumer.count.sequence.consumer_sequence.time._
// This gives its tokens from the stream on.
std::vector<std::string_view> tokens_of(std::string_view receipt) {
  std::vector<std::string_view> tokens = split(receipt, '.');
  tokens.erase(tokens.begin(), tokens.begin() + (tokens.size() > 9 ? 4 : 2));
  return tokens;
}

Delivery to_delivery(NatsMessage message) {
  const std::vector<std::string_view> tokens = tokens_of(message.reply);
  const auto number = [&](std::size_t index) {
    return std::stoll(std::string(tokens.at(index + 2)));
  };
  const Timestamp time(std::chrono::floor<Milliseconds>(nanoseconds(number(3))));
  // The id includes the time, since a stream that is made anew counts from 1 again.
  return {fmt::format("{}-{}", number(1), number(3)),
          message.reply,
          std::move(message.data),
          std::move(message.header_lines),
          {{"topic", message.subject},
           {"offset", number(1)},
           {"headers", std::move(message.headers)},
           {"timestamp", to_iso(time)},
           {"deliveryCount", number(0)}},
          ConsumerPosition{fmt::format("{}.{}", tokens.at(0), tokens.at(1)), number(2), number(3)}};
}

Result<std::vector<NatsMessage>> pull(NatsClient& client, const QueueSource& source,
                                      const NatsConsumer& consumer, std::size_t count,
                                      Milliseconds wait) {
  count = std::min(count, consumer.batch_max);
  wait = std::min(wait, consumer.wait_max);
  Json body = {{"batch", count}};
  if (wait > Milliseconds()) {
    body["expires"] = nanoseconds(wait).count();
  } else {
    body["no_wait"] = true;
  }
  return client.collect(
      fmt::format("$JS.API.CONSUMER.MSG.NEXT.{}.{}", source.stream, consumer.name), to_text(body),
      count, wait);
}

// Where filters overlap, a message comes by both consumers. It belongs to the older one.
Result<> add_own(NatsClient& client, const NatsConsumers& consumers, std::size_t index,
                 std::vector<NatsMessage> messages, std::vector<Delivery>& deliveries) {
  for (NatsMessage& message : messages) {
    const auto takes_it = [&](const NatsConsumer& older) {
      return nats_subjects::covers(older.filter, message.subject);
    };
    if (std::ranges::any_of(std::span(consumers).first(index), takes_it)) {
      TRY(acknowledge(client, {message.reply}));
    } else {
      deliveries.push_back(to_delivery(std::move(message)));
    }
  }
  return {};
}

}  // namespace

Result<std::vector<Delivery>> fetch(NatsClient& client, const QueueSource& source,
                                    const NatsConsumers& consumers, const FetchRequest& request,
                                    std::size_t rotation) {
  std::vector<Delivery> deliveries;
  const auto take = [&](std::size_t step, std::size_t count, Milliseconds wait) -> Result<> {
    const std::size_t index = (rotation + step) % consumers.size();
    return add_own(client, consumers, index,
                   TRY(pull(client, source, consumers[index], count, wait)), deliveries);
  };

  // A pull that waits lasts until its batch is full, so it asks for only one message.
  const Instant deadline = Clock::now() + request.wait;
  do {
    for (std::size_t step = 0; step < consumers.size() && deliveries.empty(); ++step) {
      const Milliseconds wait =
          consumers.size() == 1 ? request.wait : std::min(request.wait, consumer_wait);
      TRY(take(step, 1, step + 1 == consumers.size() ? wait : Milliseconds()));
    }
  } while (deliveries.empty() && consumers.size() > 1 && Clock::now() < deadline);

  for (std::size_t step = 0; step < consumers.size(); ++step) {
    if (deliveries.empty() || deliveries.size() >= request.count) break;
    // A failure here must not lose the messages that have come. The next fetch will meet it again.
    if (!take(step, request.count - deliveries.size(), {})) break;
  }
  return deliveries;
}

Result<> acknowledge(NatsClient& client, const std::vector<std::string>& receipts) {
  return answer(client, receipts, "+ACK");
}

Result<> release(NatsClient& client, const std::vector<std::string>& receipts, Milliseconds delay) {
  if (delay == Milliseconds()) return answer(client, receipts, "-NAK");
  return answer(client, receipts, "-NAK " + to_text({{"delay", nanoseconds(delay).count()}}));
}

Result<bool> is_orphan(NatsClient& client, const std::string& receipt) {
  const std::vector<std::string_view> tokens = tokens_of(receipt);
  const Result<Json> info =
      client.call(fmt::format("CONSUMER.INFO.{}.{}", tokens.at(0), tokens.at(1)));
  if (!info && info.error().code != ErrorCode::not_found) return Failure(info.error());
  return !info;
}

Result<Lag> lag(NatsClient& client, const QueueSource& source, const NatsConsumers& consumers) {
  std::int64_t total = 0;
  for (const NatsConsumer& consumer : consumers) {
    const Json info =
        TRY(client.call(fmt::format("CONSUMER.INFO.{}.{}", source.stream, consumer.name)));
    total += integer_member(info, "num_pending");
  }
  return total;
}

}  // namespace easel::nats_reader
