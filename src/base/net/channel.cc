#include "base/net/channel.h"

#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <utility>

#include "base/limits.h"
#include "base/log.h"
#include "base/net/waiting.h"

namespace easel {
namespace {

using Length = std::uint32_t;

Json envelope(const char* heading, Json value, Json body, std::uint64_t question = 0) {
  Json message = Json::object();
  message[heading] = std::move(value);
  if (question != 0) message["question"] = question;
  message["body"] = std::move(body);
  return message;
}

Failure gone() { return fail(ErrorCode::unavailable, "The other process has ended"); }

}  // namespace

struct Channel::Question {
  explicit Question(EventLoop& loop) : answered(loop) {}
  Event answered;
  Result<Json> answer = gone();
};

Channel::Channel(EventLoop& loop, Descriptor socket, Handlers handlers)
    : loop_(loop),
      socket_(std::move(socket)),
      watch_(loop, socket_.get()),
      handlers_(std::move(handlers)) {
  watch_.when(Watch::For::reading, [this] { read(); });
}

void Channel::notify(std::string_view type, Json body) {
  write(envelope("type", type, std::move(body)));
}

Task<Result<Json>> Channel::ask(std::string type, Json body) {
  if (!is_open_) co_return gone();
  const auto question = std::make_shared<Question>(loop_);
  questions_[++last_question_] = question;
  write(envelope("type", type, std::move(body), last_question_));
  co_await question->answered;
  co_return std::move(question->answer);
}

void Channel::write(const Json& message) {
  if (!is_open_) return;
  const bool was_waiting = queued_bytes() > 0;
  const std::size_t start = unsent_.size();
  unsent_.append(sizeof(Length), '\0');
  Json::to_msgpack(message, unsent_);
  const auto length = static_cast<Length>(unsent_.size() - start - sizeof(Length));
  std::memcpy(&unsent_[start], &length, sizeof length);

  if (queued_bytes() > limits::channel_queue_bytes_max) {
    log::error("A process has left more than channel_queue_bytes_max unread, and is given up.");
    shutdown(socket_.get(), SHUT_RDWR);
  }
  if (!was_waiting) flush();
}

void Channel::flush() {
  const ssize_t count =
      send(socket_.get(), &unsent_[sent_], queued_bytes(), MSG_NOSIGNAL | MSG_DONTWAIT);
  // A broken socket is left for read() to find, after the messages that are still in it.
  const bool is_broken = count < 0 && errno != EAGAIN && errno != EINTR;
  sent_ += std::max<ssize_t>(count, 0);
  if (is_broken || queued_bytes() == 0) {
    std::string().swap(unsent_);
    sent_ = 0;
    return;
  }
  if (sent_ > unsent_.size() / 2) unsent_.erase(0, std::exchange(sent_, 0));
  watch_.when(Watch::For::writing, [this] { flush(); });
}

void Channel::read() {
  std::array<char, 64 * limits::kib> bytes;
  const ssize_t count = recv(socket_.get(), bytes.data(), bytes.size(), MSG_DONTWAIT);
  if (count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR)) return close();
  unread_.append(bytes.data(), std::max<ssize_t>(count, 0));

  std::string_view rest = unread_;
  for (Length length = 0; rest.size() >= sizeof length;
       rest.remove_prefix(sizeof length + length)) {
    std::memcpy(&length, rest.data(), sizeof length);
    if (rest.size() - sizeof length < length) break;
    Json message = Json::from_msgpack(rest.substr(sizeof length, length), true, false);
    if (!message.is_object()) return close();
    dispatch(std::move(message));
  }
  unread_.erase(0, unread_.size() - rest.size());
  if (unread_.empty()) unread_.shrink_to_fit();
  watch_.when(Watch::For::reading, [this] { read(); });
}

void Channel::dispatch(Json message) {
  if (message.contains("type")) return answering_.spawn(answer(std::move(message)));
  const auto entry = questions_.extract(integer_member(message, "answers"));
  if (const auto question = entry ? entry.mapped().lock() : nullptr) {
    question->answer = std::move(message["body"]);
    question->answered.set();
  }
}

Task<> Channel::answer(Json message) {
  Json body =
      co_await handlers_.on_message(text_member(message, "type"), std::move(message["body"]));
  if (message.contains("question"))
    write(envelope("answers", message["question"], std::move(body)));
}

void Channel::close() {
  is_open_ = false;
  for (const auto& [number, entry] : std::exchange(questions_, {})) {
    if (const auto question = entry.lock()) question->answered.set();
  }
  handlers_.on_closed();
}

}  // namespace easel
