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

Failure gone() { return fail(ErrorCode::unavailable, "The other process has ended"); }

}  // namespace

// It comes before each message.
struct Channel::Header {
  std::uint64_t question = 0;  // its number, or 0 for a notification
  std::uint32_t is_answer = 0;
  std::uint32_t length = 0;
};

struct Channel::Question {
  explicit Question(EventLoop& loop) : answered(loop) {}
  Event answered;
  Result<std::string> answer = gone();
};

Channel::Channel(EventLoop& loop, Descriptor socket, Handlers handlers)
    : loop_(loop),
      socket_(std::move(socket)),
      watch_(loop, socket_.get()),
      handlers_(std::move(handlers)) {
  watch_.when(Watch::For::reading, [this] { read(); });
}

void Channel::notify(std::string_view message) { write({}, message); }

Task<Result<std::string>> Channel::ask(std::string message) {
  if (!is_open_) co_return gone();
  const auto question = std::make_shared<Question>(loop_);
  questions_[++last_question_] = question;
  write({.question = last_question_}, std::exchange(message, {}));
  co_await question->answered;
  co_return std::move(question->answer);
}

void Channel::write(Header header, std::string_view message) {
  if (!is_open_) return;
  const bool was_waiting = queued_bytes() > 0;
  header.length = static_cast<std::uint32_t>(message.size());
  unsent_.append(reinterpret_cast<const char*>(&header), sizeof header).append(message);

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
  for (Header header; rest.size() >= sizeof header;
       rest.remove_prefix(sizeof header + header.length)) {
    std::memcpy(&header, rest.data(), sizeof header);
    if (rest.size() - sizeof header < header.length) break;
    dispatch(header, std::string(rest.substr(sizeof header, header.length)));
  }
  unread_.erase(0, unread_.size() - rest.size());
  if (unread_.empty()) unread_.shrink_to_fit();
  watch_.when(Watch::For::reading, [this] { read(); });
}

void Channel::dispatch(Header header, std::string message) {
  if (header.is_answer == 0) return answering_.spawn(answer(header.question, std::move(message)));
  const auto entry = questions_.extract(header.question);
  if (const auto question = entry ? entry.mapped().lock() : nullptr) {
    question->answer = std::move(message);
    question->answered.set();
  }
}

Task<> Channel::answer(std::uint64_t question, std::string message) {
  const std::string reply = co_await handlers_.on_message(std::move(message));
  if (question != 0) write({.question = question, .is_answer = 1}, reply);
}

void Channel::close() {
  is_open_ = false;
  for (const auto& [number, entry] : std::exchange(questions_, {})) {
    if (const auto question = entry.lock()) question->answered.set();
  }
  handlers_.on_closed();
}

}  // namespace easel
