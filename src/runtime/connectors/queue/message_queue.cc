#include "runtime/connectors/queue/message_queue.h"

#include <cmath>

#include "base/limits.h"
#include "base/text.h"

namespace easel {
namespace {

Result<> check_message(const Message& message) {
  if (trim(message.destination).empty()) return fail("the destination is blank");
  if (message.payload.text.size() > limits::queue_message_bytes_max) {
    return fail("the message passes {} MB (queue_message_bytes_max)",
                limits::queue_message_bytes_max / limits::mib);
  }
  const Json& length = member(message.options, "maxLen");
  if (!length.is_null() && length != "" && !stream_length_max(message))
    return fail("maxLen must be a whole number from 1");
  return {};
}

}  // namespace

Task<Receipts> MessageQueue::send(std::vector<Message> messages) {
  Receipts receipts(messages.size());
  std::vector<Message> valid;
  std::vector<std::size_t> places;
  for (std::size_t i = 0; i < messages.size(); ++i) {
    if (const Result<> checked = check_message(messages[i]); !checked) {
      receipts[i] = Failure(checked.error());
    } else {
      valid.push_back(std::move(messages[i]));
      places.push_back(i);
    }
  }
  if (valid.empty()) co_return receipts;
  Result<Receipts> delivered =
      co_await within(loop_, timeout_, "the broker's confirmation", deliver(std::move(valid)));
  for (std::size_t i = 0; i < places.size(); ++i)
    receipts[places[i]] = delivered ? std::move(delivered->at(i)) : Failure(delivered.error());
  co_return receipts;
}

Task<Result<Json>> MessageQueue::run(Command command) {
  co_return fail(
      "this queue's client has no method {}. Use client.send(destination, payload, options).",
      shorten(command.at(0), 40));
}

Json all_headers(const Message& message) {
  Json headers = message.headers;
  for (const auto& [name, value] : message.fields) headers[name] = value;
  return headers;
}

std::optional<std::int64_t> stream_length_max(const Message& message) {
  const auto number = parse_number(plain_text(member(message.options, "maxLen")));
  if (!number || *number < 1 || *number > 0x1p53 || *number != std::floor(*number))
    return std::nullopt;
  return static_cast<std::int64_t>(*number);
}

}  // namespace easel
