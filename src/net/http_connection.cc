#include "net/http_connection.h"

#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <exception>
#include <utility>

#include "base/limits.h"
#include "base/log.h"

namespace easel {
namespace {

// A busy client's next request may be on its way already. It gets an answer rather than a reset.
constexpr Milliseconds next_request_grace{250};

bool should_try_again() { return errno == EAGAIN || errno == EINTR; }

}  // namespace

HttpConnection::HttpConnection(EventLoop& loop, Descriptor socket, std::size_t body_bytes_max)
    : socket_(std::move(socket)), watch_(loop, socket_.get()), parser_(body_bytes_max) {}

Task<> HttpConnection::serve(const HttpHandler& handler) {
  while (co_await read_request(handler)) {
    const bool caller_stays = parser_.keep_alive();
    HttpRequest request = parser_.take();
    const bool wants_body = request.method != "HEAD";

    phase_ = Phase::handling;
    HttpResponse response;
    try {
      response = co_await handler.answer(std::move(request));
    } catch (const std::exception& error) {
      log::error("A request failed: {}", error.what());
      response = message_response(500, "Internal server error");
    }

    const bool keep_alive = caller_stays && !is_winding_down_ && !response.more;
    std::string head = response_head(response, keep_alive);
    if (!wants_body || !status_has_body(response.status)) response.body.clear();
    if (!co_await send(std::move(head), std::move(response.body))) co_return;
    if (response.more && wants_body) co_await stream(response);
    if (!keep_alive) co_return co_await close_gently();
    enter(Phase::idle);
  }
}

Task<bool> HttpConnection::read_request(const HttpHandler& handler) {
  bool invited_body = false;
  while (true) {
    if (!unread_.empty() && phase_ == Phase::idle) phase_ = Phase::reading_header;
    if (auto refusal = parser_.consume(unread_)) {
      handler.adapt_refusal(parser_.so_far(), *refusal);
      std::string head = response_head(*refusal, false);
      if (co_await send(std::move(head), std::move(refusal->body))) co_await close_gently();
      co_return false;
    }
    if (parser_.is_done()) break;
    if (parser_.has_header()) {
      enter(Phase::transferring);
      if (parser_.expects_continue() && !std::exchange(invited_body, true)) {
        if (!co_await send("HTTP/1.1 100 Continue\r\n\r\n", "")) co_return false;
      }
    }
    co_await watch_.until(Watch::For::reading);
    if (!receive()) co_return false;
  }
  // An idle connection should not keep the buffer of an upload.
  if (unread_.capacity() > 4 * limits::kib) unread_.shrink_to_fit();
  co_return true;
}

bool HttpConnection::receive() {
  std::array<char, 64 * limits::kib> bytes;
  const ssize_t count = recv(socket_.get(), bytes.data(), bytes.size(), 0);
  if (count <= 0) return count < 0 && should_try_again();
  if (phase_ == Phase::idle) enter(Phase::reading_header);
  unread_.append(bytes.data(), count);
  return true;
}

Task<bool> HttpConnection::send(std::string head, std::string body) {
  std::array<iovec, 2> parts = {{{head.data(), head.size()}, {body.data(), body.size()}}};
  while (true) {
    const msghdr message{.msg_iov = parts.data(), .msg_iovlen = parts.size()};
    const ssize_t count = sendmsg(socket_.get(), &message, MSG_NOSIGNAL);
    if (count < 0 && !should_try_again()) co_return false;

    std::size_t sent = std::max<ssize_t>(count, 0);
    for (iovec& part : parts) {
      const std::size_t of_part = std::min(sent, part.iov_len);
      part = {static_cast<char*>(part.iov_base) + of_part, part.iov_len - of_part};
      sent -= of_part;
    }
    if (parts[0].iov_len + parts[1].iov_len == 0) co_return true;
    enter(Phase::transferring);
    co_await watch_.until(Watch::For::writing);
  }
}

Task<> HttpConnection::stream(const HttpResponse& response) {
  while (true) {
    phase_ = Phase::handling;
    std::optional<std::string> piece = co_await response.more();
    if (!piece || !co_await send("", std::move(*piece))) co_return;
  }
}

// Closing a socket with unread bytes resets it, and the caller may then lose the reply.
Task<> HttpConnection::close_gently() {
  shutdown(socket_.get(), SHUT_WR);
  enter(Phase::lingering);
  do {
    unread_.clear();
    co_await watch_.until(Watch::For::reading);
  } while (receive());
}

void HttpConnection::enter(Phase phase) {
  phase_ = phase;
  phase_start_ = Clock::now();
}

std::optional<Clock::duration> HttpConnection::time_allowed() const {
  switch (phase_) {
    case Phase::idle:
      return is_winding_down_ ? next_request_grace : limits::connection_idle_max;
    case Phase::reading_header:
      return is_winding_down_ ? limits::linger_max : limits::header_wait_max;
    case Phase::transferring:
      return limits::transfer_stall_max;
    case Phase::lingering:
      return limits::linger_max;
    case Phase::handling:
      return std::nullopt;  // the handler has its own
  }
  std::unreachable();
}

void HttpConnection::close_if_overdue(Instant now) {
  const auto allowed = time_allowed();
  if (!allowed || now < phase_start_ + *allowed) return;
  // If the loop was busy, a request may be waiting here through no fault of the caller.
  char byte = 0;
  if (phase_ == Phase::idle && recv(socket_.get(), &byte, 1, MSG_PEEK) > 0) return;
  shutdown(socket_.get(), SHUT_RDWR);  // wakes whatever waits on the socket
}

}  // namespace easel
