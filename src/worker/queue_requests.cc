#include "worker/queue_requests.h"

#include <algorithm>

#include "base/limits.h"
#include "base/log.h"
#include "base/process.h"
#include "base/text.h"
#include "model/queues/delivery_json.h"
#include "worker/integration_requests.h"

namespace easel {
namespace {

QueueSource read_source(const Json& json) {
  QueueSource source{text_member(json, "stream"), text_member(json, "consumerGroup"),
                     text_member(json, "consumer"), flag_member(json, "fromBeginning"),
                     Milliseconds(integer_member(json, "claimIdleMs", 60'000))};
  source.is_own_group = flag_member(json, "isOwnGroup");
  source.is_claim_idle_given = json.contains("claimIdleMs");
  if (source.consumer.empty()) source.consumer = host_name();
  for (const Json& subject : member(json, "filterSubjects"))
    source.subjects.push_back(plain_text(subject));
  return source;
}

std::vector<std::string> receipts_of(const Json& messages) {
  std::vector<std::string> receipts;
  for (const Json& message : messages) receipts.push_back(text_member(message, "receipt"));
  return receipts;
}

Task<Result<Json>> fetch(MessageQueue& queue, const Json& errand) {
  const FetchRequest request{static_cast<std::size_t>(integer_member(errand, "count")),
                             Milliseconds(integer_member(errand, "waitMs")),
                             flag_member(errand, "isFirst")};
  const std::vector<Delivery> deliveries =
      CO_TRY(co_await queue.fetch(read_source(errand.at("source")), request));
  Json messages = Json::array();
  for (const Delivery& delivery : deliveries) messages.push_back(encode_delivery(delivery));
  co_return messages;
}

// Empty for NATS without a dlqSubject.
std::string dead_letter_destination(const Json& errand) {
  const Json& integration = errand.at("integration");
  if (text_member(integration, "variant") == "NATS")
    return text_member(integration.at("settings"), "dlqSubject");
  const Json& source = errand.at("source");
  return source.value("dlqStream", text_member(source, "stream") + ":dlq");
}

// NATS's own headers were conditions of the first publication, and would refuse another.
Message copy_of(const Json& message, std::string destination) {
  Delivery original = decode_delivery(message);
  if (original.payload)
    std::erase_if(original.fields,
                  [](const NamedText& field) { return field.first.starts_with("Nats-"); });
  const Datum::Type type = flag_member(message, "binary") ? Datum::Type::bytes : Datum::Type::text;
  return {.destination = std::move(destination),
          .payload = {type, original.payload.value_or("")},
          .fields = std::move(original.fields)};
}

// The store keeps each of them too, so a broker that refuses one holds up nothing.
Task<Result<Json>> send_dead_letters(MessageQueue& queue, const Json& errand) {
  const QueueSource source = read_source(errand.at("source"));
  const std::string destination = dead_letter_destination(errand);
  const Json& messages = errand.at("messages");
  Json copies = std::vector<Json>(messages.size());
  if (destination.empty() || (co_await queue.leads_to(source, destination)).value_or(false))
    co_return copies;

  std::string reason = shorten(text_member(errand, "error"), limits::dead_letter_reason_chars_max);
  std::ranges::replace_if(reason, is_control, ' ');
  std::vector<Message> letters;
  for (const Json& message : messages) {
    Message& letter = letters.emplace_back(copy_of(message, destination));
    std::erase_if(letter.fields,
                  [](const NamedText& field) { return field.first == dead_letter_header; });
    letter.fields.emplace_back(dead_letter_header, reason);
  }
  const Receipts receipts = co_await queue.send(std::move(letters));
  for (std::size_t i = 0; i < receipts.size(); ++i) {
    if (receipts[i]) copies[i] = {{"destination", destination}, {"receipt", *receipts[i]}};
  }
  if (const auto refused = std::ranges::find(receipts, false, &Result<Json>::has_value);
      refused != receipts.end()) {
    log::warn("{} did not take a dead letter, so only list_dead_letters has it: {}", destination,
              refused->error().message);
  }
  co_return copies;
}

Task<Result<>> resend(MessageQueue& queue, const Json& errand) {
  const Json& message = errand.at("message");
  std::vector<Message> again(1, copy_of(message, text_member(message.at("meta"), "topic")));
  const Receipts receipts = co_await queue.send(std::move(again));
  CO_TRY(receipts.front());

  // It has been sent, so a failure from here on must not make anybody send it again.
  const Json& copy = errand.at("copy");
  if (copy.is_null()) co_return Result<>();
  const std::string& destination = text_member(copy, "destination");
  const Result<> removed = co_await queue.remove(copy_of(message, destination), copy.at("receipt"));
  if (!removed)
    log::warn("A dead letter that was sent again stays in {}: {}", destination,
              removed.error().message);
  co_return Result<>();
}

Task<Result<Json>> perform(MessageQueue& queue, const Json& errand) {
  const std::string& action = text_member(errand, "action");
  const QueueSource source = read_source(errand.at("source"));
  if (action == "fetch") co_return co_await fetch(queue, errand);
  if (action == "dead_letter") co_return co_await send_dead_letters(queue, errand);
  if (action == "lag") {
    const Lag lag = CO_TRY(co_await queue.lag(source));
    co_return lag ? Json(*lag) : Json();
  }
  if (action == "resend") CO_TRY(co_await resend(queue, errand));
  if (action == "check") CO_TRY(co_await queue.check(source));
  if (action == "prepare") CO_TRY(co_await queue.prepare(source));
  if (action == "release") {
    const Milliseconds delay(integer_member(errand, "delayMs"));
    CO_TRY(co_await queue.release(receipts_of(errand.at("messages")), delay));
  }
  if (action == "settle")
    CO_TRY(co_await queue.acknowledge(source, receipts_of(errand.at("messages"))));
  co_return Json();
}

}  // namespace

Task<Result<Json>> QueueErrands::run(Json errand) {
  const std::string key = to_text(Json::array({errand["integration"], errand["source"]}));
  if (!readers_.contains(key)) {
    if (readers_.size() >= limits::queue_readers_max) readers_.clear();
    std::unique_ptr<Connector> connector = CO_TRY(connector_from(loop_, errand["integration"]));
    readers_[key] = std::make_shared<Reader>(Reader{std::move(connector)});
  }
  const std::shared_ptr<Reader> reader = readers_.at(key);
  auto& queue = dynamic_cast<MessageQueue&>(*reader->connector);
  if (flag_member(errand, "endsFetch")) {
    ++reader->fetches_ended;
    queue.end_fetches();
  }
  const int ended_before = reader->fetches_ended;

  Json result = CO_TRY(
      co_await within(loop_, limits::kv_wait_max, "the broker's answer", perform(queue, errand)));
  if (errand["action"] == "fetch" && reader->fetches_ended != ended_before)
    CO_TRY(co_await queue.release(receipts_of(result), Milliseconds()));
  co_return result;
}

}  // namespace easel
