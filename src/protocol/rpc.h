#pragma once

// Remote calls between the supervisor and a worker. A message is a struct that names its `Reply`,
// which is void for a notification. to_worker.h and to_supervisor.h have them all.

#include <functional>

#include "base/task.h"
#include "protocol/wire.h"

namespace easel {

// Whoever asked must get a reply, so an exception becomes a failure, which is also logged.
Task<std::string> answer_even_if_it_throws(Task<std::string> answering);

// The messages that one of the processes takes. A message is known by its place in the list.
template <class... Messages>
struct MessageList {
  template <class Message>
  static std::string encode(const Message& message) {
    static_assert((std::same_as<Message, Messages> || ...), "That process takes no such message");
    constexpr std::array is_it = {std::same_as<Message, Messages>...};
    WireWriter writer;
    writer.put(static_cast<std::uint8_t>(std::ranges::find(is_it, true) - is_it.begin()));
    writer.put(message);
    return std::move(writer).take();
  }

  // Decodes a message, has `handler.handle(message)` answer it, and gives the encoded reply. A
  // handler that lacks one of the messages does not compile.
  template <class Handler>
  static Task<std::string> serve(Handler& handler, std::string bytes) {
    static constexpr std::array servers = {&serve_one<Messages, Handler>...};
    const std::size_t place = bytes.empty() ? servers.size() : static_cast<std::uint8_t>(bytes[0]);
    if (place >= servers.size()) return ready(easel::encode(Result<>(malformed_message())));
    return answer_even_if_it_throws(servers[place](handler, std::move(bytes)));
  }

 private:
  template <class Message, class Handler>
  static Task<std::string> serve_one(Handler& handler, std::string bytes) {
    Result<Message> message = decode<Message>(std::string_view(bytes).substr(1));
    std::string().swap(bytes);
    using Reply = Result<typename Message::Reply>;
    if (!message) co_return easel::encode(Reply(Failure(message.error())));
    if constexpr (std::is_void_v<decltype(handler.handle(std::move(*message)))>) {
      handler.handle(std::move(*message));
      co_return easel::encode(Reply());
    } else {
      const Reply reply = co_await handler.handle(std::move(*message));
      co_return easel::encode(reply);
    }
  }
};

// Takes an encoded message to the other process, and gives its encoded reply. It fails only if that
// process has gone.
using Transport = std::function<Task<Result<std::string>>(std::string message)>;

template <class Reply>
Task<Result<Reply>> await_reply(Task<Result<std::string>> asking) {
  co_return CO_TRY(decode<Result<Reply>>(CO_TRY(co_await asking)));
}

}  // namespace easel
