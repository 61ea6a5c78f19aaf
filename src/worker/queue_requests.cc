#include "worker/queue_requests.h"

#include "runtime/connectors/queue/message_queue.h"
#include "runtime/connectors/variant.h"

namespace easel {
namespace {

struct Connection {
  MessageQueue& queue() const { return dynamic_cast<MessageQueue&>(*connector); }

  std::unique_ptr<Connector> connector;
  int fetches_ended = 0;
};

// NATS's own headers were conditions of the first publication, and would refuse another.
Message copy_of(const QueueMessage& message, std::string destination) {
  Delivery original = message.to_delivery();
  if (original.payload)
    std::erase_if(original.fields,
                  [](const NamedText& field) { return field.first.starts_with("Nats-"); });
  const Datum::Type type = message.has_binary_payload() ? Datum::Type::bytes : Datum::Type::text;
  return {.destination = std::move(destination),
          .payload = {type, original.payload.value_or("")},
          .fields = std::move(original.fields)};
}

Task<Result<>> ask(Connection& connection, const CheckQueue& request) {
  return connection.queue().check(request.queue.source);
}

Task<Result<>> ask(Connection& connection, const PrepareQueue& request) {
  return connection.queue().prepare(request.queue.source);
}

Task<Result<std::vector<QueueMessage>>> ask(Connection& connection, const FetchMessages& request) {
  const int ended_before = connection.fetches_ended;
  const std::vector<Delivery> deliveries =
      CO_TRY(co_await connection.queue().fetch(request.queue.source, request.request));
  std::vector<QueueMessage> messages;
  std::vector<std::string> receipts;
  for (const Delivery& delivery : deliveries) {
    messages.push_back(QueueMessage::of(delivery));
    receipts.push_back(delivery.receipt);
  }
  // The trigger has stopped meanwhile, so nobody will take these.
  if (connection.fetches_ended != ended_before)
    CO_TRY(co_await connection.queue().release(std::move(receipts), Milliseconds()));
  co_return messages;
}

Task<Result<>> ask(Connection& connection, const AcknowledgeMessages& request) {
  return connection.queue().acknowledge(request.queue.source, request.receipts);
}

Task<Result<>> ask(Connection& connection, const ReleaseMessages& request) {
  if (request.ends_fetch) {
    ++connection.fetches_ended;
    connection.queue().end_fetches();
  }
  return connection.queue().release(request.receipts, request.delay);
}

// The store keeps each dead letter too, so a broker that refuses one holds up nothing.
Task<Result<SendDeadLetters::Reply>> ask(Connection& connection, const SendDeadLetters& request) {
  MessageQueue& queue = connection.queue();
  const std::string& destination = request.queue.dead_letter_destination;
  SendDeadLetters::Reply copies(request.messages.size());
  if (destination.empty() ||
      (co_await queue.leads_to(request.queue.source, destination)).value_or(false))
    co_return copies;

  std::string reason = shorten(request.error, limits::dead_letter_reason_chars_max);
  std::ranges::replace_if(reason, is_control, ' ');
  std::vector<Message> letters;
  for (const QueueMessage& message : request.messages) {
    Message& letter = letters.emplace_back(copy_of(message, destination));
    std::erase_if(letter.fields,
                  [](const NamedText& field) { return field.first == dead_letter_header; });
    letter.fields.emplace_back(dead_letter_header, reason);
  }
  const Receipts receipts = co_await queue.send(std::move(letters));
  for (std::size_t i = 0; i < receipts.size(); ++i) {
    if (receipts[i]) copies[i] = DeadLetterCopy{destination, *receipts[i]};
  }
  if (const auto refused = std::ranges::find(receipts, false, &Result<Json>::has_value);
      refused != receipts.end()) {
    log::warn("{} did not take a dead letter, so only list_dead_letters has it: {}", destination,
              refused->error().message);
  }
  co_return copies;
}

Task<Result<>> ask(Connection& connection, const ResendDeadLetter& request) {
  MessageQueue& queue = connection.queue();
  const auto& [address, message, copy] = request;
  std::vector<Message> again(1, copy_of(message, text_member(message.meta, "topic")));
  const Receipts receipts = co_await queue.send(std::move(again));
  CO_TRY(receipts.front());
  // It has been sent, so a failure from here on must not make anybody send it again.
  if (!copy) co_return Result<>();
  const Result<> removed =
      co_await queue.remove(copy_of(message, copy->destination), copy->receipt);
  if (!removed)
    log::warn("A dead letter that was sent again stays in {}: {}", copy->destination,
              removed.error().message);
  co_return Result<>();
}

Task<Result<Lag>> ask(Connection& connection, const MeasureLag& request) {
  return connection.queue().lag(request.queue.source);
}

}  // namespace

struct QueueRequests::Reader : Connection {};

Result<std::shared_ptr<QueueRequests::Reader>> QueueRequests::reader_of(
    const QueueAddress& address) {
  const std::string key = encode(address);
  if (!readers_.contains(key)) {
    if (readers_.size() >= limits::queue_readers_max) readers_.clear();
    Reader reader{{TRY(connector_from(runtime_.loop(), address.integration))}};
    readers_[key] = std::make_shared<Reader>(std::move(reader));
  }
  return readers_.at(key);
}

template <class Request>
Task<Result<typename Request::Reply>> QueueRequests::perform(Request request) {
  const Mask& mask = runtime_.mask_of(request.queue.project_id);
  const Result<std::shared_ptr<Reader>> reader = reader_of(request.queue);
  if (!reader) co_return Failure(mask.apply(reader.error()));
  auto reply = co_await within(runtime_.loop(), limits::kv_wait_max, "the broker's answer",
                               ask(**reader, request));
  if (!reply) co_return Failure(mask.apply(reply.error()));
  co_return reply;
}

Task<Result<>> QueueRequests::handle(CheckQueue request) { return perform(std::move(request)); }

Task<Result<>> QueueRequests::handle(PrepareQueue request) { return perform(std::move(request)); }

Task<Result<std::vector<QueueMessage>>> QueueRequests::handle(FetchMessages request) {
  return perform(std::move(request));
}

Task<Result<>> QueueRequests::handle(AcknowledgeMessages request) {
  return perform(std::move(request));
}

Task<Result<>> QueueRequests::handle(ReleaseMessages request) {
  return perform(std::move(request));
}

Task<Result<SendDeadLetters::Reply>> QueueRequests::handle(SendDeadLetters request) {
  return perform(std::move(request));
}

Task<Result<>> QueueRequests::handle(ResendDeadLetter request) {
  return perform(std::move(request));
}

Task<Result<Lag>> QueueRequests::handle(MeasureLag request) { return perform(std::move(request)); }

}  // namespace easel
