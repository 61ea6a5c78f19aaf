#include "worker/queue_errands.h"

#include <algorithm>

#include "base/limits.h"
#include "base/log.h"
#include "base/process.h"
#include "base/text.h"
#include "worker/errands.h"

namespace easel {
namespace {

QueueSource read_source(const Json& json) {
  QueueSource source{text_member(json, "stream"), text_member(json, "consumerGroup"),
                     text_member(json, "consumer"), flag_member(json, "fromBeginning"),
                     Milliseconds(integer_member(json, "claimIdleMs", 60'000))};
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
  std::vector<Delivery> deliveries =
      CO_TRY(co_await queue.fetch(read_source(errand.at("source")), request));
  Json messages = Json::array();
  for (Delivery& delivery : deliveries)
    messages.push_back({{"id", delivery.id},
                        {"receipt", delivery.receipt},
                        {"text", std::move(delivery.text)},
                        {"meta", std::move(delivery.meta)}});
  co_return messages;
}

Task<Result<>> send_dead_letters(MessageQueue& queue, const Json& errand) {
  const Json& source = errand.at("source");
  const std::string& variant = text_member(errand.at("integration"), "variant");
  std::string destination = source.value("dlqStream", text_member(source, "stream") + ":dlq");
  if (variant == "NATS")
    destination = text_member(errand.at("integration").at("settings"), "dlqSubject");
  if (destination.empty()) {
    log::warn(
        "A failed run's messages from {} stay only in that stream: the integration has no "
        "dlqSubject.",
        text_member(source, "stream"));
    co_return Result<>();
  }
  std::string reason = shorten(text_member(errand, "error"), limits::dead_letter_reason_chars_max);
  std::ranges::replace_if(reason, is_control, ' ');

  std::vector<Message> letters;
  for (const Json& message : errand.at("messages")) {
    // A Redis entry is an object of fields, and has no headers.
    Message letter{
        destination,
        {variant == "Redis" ? Datum::Type::json : Datum::Type::text, text_member(message, "text")},
        message.at("meta").value("headers", Json::object())};
    letter.headers.erase("Nats-Msg-Id");
    letter.headers[dead_letter_header] = reason;
    letters.push_back(std::move(letter));
  }
  const Receipts receipts = co_await queue.send(std::move(letters));
  for (const Result<Json>& receipt : receipts) CO_TRY(receipt);
  co_return Result<>();
}

Task<Result<Json>> perform(MessageQueue& queue, const Json& errand) {
  const std::string& action = text_member(errand, "action");
  const QueueSource source = read_source(errand.at("source"));
  if (action == "fetch") co_return co_await fetch(queue, errand);
  if (action == "lag") co_return CO_TRY(co_await queue.lag(source));
  if (action == "check") CO_TRY(co_await queue.check(source));
  if (action == "prepare") CO_TRY(co_await queue.prepare(source));
  if (action == "release") CO_TRY(co_await queue.release(receipts_of(errand.at("messages"))));
  if (action == "settle") {
    if (errand.contains("error")) CO_TRY(co_await send_dead_letters(queue, errand));
    CO_TRY(co_await queue.acknowledge(source, receipts_of(errand.at("messages"))));
  }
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
  if (flag_member(errand, "endsFetch")) ++reader->fetches_ended;
  const int ended_before = reader->fetches_ended;

  Json result = CO_TRY(
      co_await within(loop_, limits::kv_wait_max, "the broker's answer", perform(queue, errand)));
  if (errand["action"] == "fetch" && reader->fetches_ended != ended_before)
    CO_TRY(co_await queue.release(receipts_of(result)));
  co_return result;
}

}  // namespace easel
