#include "base/net/http_connection.h"

#include <algorithm>
#include <array>
#include <exception>
#include <utility>

#include "base/limits.h"
#include "base/log.h"

namespace easel {
namespace {

// A busy client's next request may be on its way already. It gets an answer rather than a reset.
constexpr Milliseconds next_request_grace{250};
// Copying a body up to this size costs less than a second system call.
constexpr std::size_t joined_body_bytes_max = 16 * limits::kib;

// If less than this is left of a reply, it is not worth a file descriptor to spill it to disk.
constexpr std::size_t spilled_bytes_min = 256 * limits::kib;

}  // namespace

HttpConnection::HttpConnection(HttpPort& port, Descriptor socket, std::string_view peer_address)
    : port_(port),
      stream_(port.loop, std::move(socket), port.tls ? &*port.tls : nullptr),
      peer_(peer_address, port.trusted_proxies),
      held_(port.load),
      parser_(port.body_bytes_max) {}

Task<> HttpConnection::serve() {
  while (co_await read_request()) {
    phase_ = Phase::handling;
    do {
      co_await port_.batch.after_the_others();
    } while (port_.batch.keeps_replies_waiting());
    if (is_too_late()) co_return co_await refuse(overload_response(Overload::queue));

    const bool caller_keeps_alive = parser_.keep_alive();
    HttpRequest request = parser_.take();
    const bool wants_body = request.method != "HEAD";
    const bool may_be_repeated = request.method == "GET";
    const std::string id = assign_request_id(request.headers);
    request.headers.set(caller_address_header, peer_.caller_address(request.headers));

    HttpResponse response;
    try {
      response = co_await port_.handler.answer(std::move(request));
    } catch (const std::exception& error) {
      log::error("The request {} failed: {}", id, error.what());
      response = message_response(500, "Internal server error");
    }

    // Memory is checked again here, since requests that were admitted together may all have large
    // replies.
    if (may_be_repeated && response.body.size() > joined_body_bytes_max &&
        port_.load.holds_too_much())
      response = overload_response(Overload::memory);
    held_.set(response.body.size());

    const bool keep_alive = caller_keeps_alive && !is_winding_down_ && !response.more;
    std::string head = response_head(response, id, keep_alive);
    if (!wants_body || !status_has_body(response.status)) response.body.clear();
    port_.batch.note_reply_ready();
    co_await port_.batch.after_the_others();
    port_.batch.note_replies_leaving();
    if (!co_await send(std::move(head), std::move(response.body))) co_return;
    if (response.more && wants_body) co_await stream(response);
    if (!keep_alive) co_return co_await close_gently();
    enter(Phase::idle);
  }
}

Task<bool> HttpConnection::read_request() {
  bool invited_body = false;
  was_pipelined_ = !unread_.empty();
  while (true) {
    if (!unread_.empty() && phase_ == Phase::idle) enter(Phase::reading_header);
    std::optional<HttpResponse> refusal = parser_.consume(unread_);
    held_.set(unread_.size() + parser_.so_far().body.size());
    if (!refusal && phase_ != Phase::idle && lacks_room())
      refusal = overload_response(Overload::memory);
    if (refusal) {
      co_await refuse(std::move(*refusal));
      co_return false;
    }
    if (parser_.is_done()) break;
    if (parser_.has_header()) {
      if (phase_ != Phase::reading_body) enter(Phase::reading_body);
      if (parser_.expects_continue() && !invited_body) {
        invited_body = true;
        if (!co_await send("HTTP/1.1 100 Continue\r\n\r\n", "")) co_return false;
      }
    }
    co_await stream_.until_ready(Watch::For::reading);
    if (!receive()) co_return false;
  }
  // An idle connection should not keep the buffer of an upload.
  if (unread_.capacity() > 4 * limits::kib) unread_.shrink_to_fit();
  co_return true;
}

bool HttpConnection::receive() {
  std::array<char, 64 * limits::kib> bytes;
  const std::optional<std::size_t> count = stream_.read(bytes);
  if (!count) return false;
  unread_.append(bytes.data(), *count);
  if (phase_ == Phase::reading_body) note_progress(*count);
  return true;
}

bool HttpConnection::lacks_room() const {
  const bool is_large = held_.bytes() > joined_body_bytes_max;
  return is_large ? port_.load.holds_too_much() : port_.load.is_full();
}

bool HttpConnection::is_too_late() {
  return port_.handler.sheds_late_requests && !was_pipelined_ &&
         port_.load.has_waited_too_long(stream_);
}

HttpResponse HttpConnection::overload_response(Overload reason) const {
  port_.handler.on_overload(reason);
  return busy_response(reason);
}

Task<> HttpConnection::refuse(HttpResponse refusal) {
  std::string head;
  {
    HttpRequest so_far = parser_.take();
    port_.handler.adapt_refusal(so_far, refusal);
    head = response_head(refusal, assign_request_id(so_far.headers), false);
    if (so_far.method == "HEAD") refusal.body.clear();
  }
  if (co_await send(std::move(head), std::move(refusal.body))) co_await close_gently();
}

Task<bool> HttpConnection::send(std::string head, std::string body) {
  if (body.size() <= joined_body_bytes_max) head += std::exchange(body, {});
  held_.set(head.size() + body.size());
  std::string_view rest = head;
  if (!write_what_fits(rest) || (!rest.empty() && !co_await write_slowly(rest))) co_return false;
  rest = body;
  if (!write_what_fits(rest)) co_return false;

  if (rest.size() >= spilled_bytes_min && port_.load.should_spill()) {
    if (auto spilled =
            co_await SpilledReply::write(port_.loop, port_.load, port_.spill_folder, rest)) {
      std::string().swap(body);
      co_return co_await send_spilled(std::move(spilled));
    }
  }
  if (!rest.empty() && !co_await write_slowly(rest)) co_return false;
  held_.set(0);
  co_return true;
}

bool HttpConnection::write_what_fits(std::string_view& bytes) {
  for (const std::size_t size = bytes.size();
       !bytes.empty() && size - bytes.size() < bytes_per_turn;) {
    const std::optional<std::size_t> count = stream_.write(bytes);
    if (count.value_or(0) == 0) return count.has_value();
    bytes.remove_prefix(*count);
  }
  return true;
}

Task<bool> HttpConnection::write_slowly(std::string_view bytes) {
  if (phase_ != Phase::replying) enter(Phase::replying);
  while (!bytes.empty()) {
    co_await stream_.until_ready(Watch::For::writing);
    if (!write_what_fits(bytes)) co_return false;
  }
  co_return true;
}

Task<bool> HttpConnection::send_spilled(std::unique_ptr<SpilledReply> reply) {
  while (!reply->is_all_read()) {
    const std::string piece = reply->read_piece();
    held_.set(piece.size());
    if (piece.empty() || !co_await write_slowly(piece)) co_return false;
  }
  held_.set(0);
  co_return true;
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
  stream_.end_output();
  enter(Phase::lingering);
  do {
    std::string().swap(unread_);
    co_await stream_.until_ready(Watch::For::reading);
  } while (receive());
}

void HttpConnection::enter(Phase phase) {
  phase_ = phase;
  phase_start_ = Clock::now();
  bytes_moved_ = 0;
}

// A byte now and then must not keep a transfer, and its memory, for ever.
void HttpConnection::note_progress(std::size_t bytes) {
  bytes_moved_ += bytes;
  if (bytes_moved_ >= limits::transfer_progress_bytes_min) enter(phase_);
}

std::optional<Clock::duration> HttpConnection::time_allowed(bool is_crowded) const {
  // A caller's TCP stack acknowledges bytes in bursts, which may be seconds apart even while the
  // caller keeps reading.
  if (is_crowded && phase_ == Phase::replying) return limits::crowded_reply_wait_max;
  switch (phase_) {
    case Phase::idle:
      return is_winding_down_ ? next_request_grace : limits::connection_idle_max;
    case Phase::reading_header:
      return is_winding_down_ ? limits::linger_max : limits::header_wait_max;
    case Phase::reading_body:
    case Phase::replying:
      return limits::transfer_stall_max;
    case Phase::lingering:
      return limits::linger_max;
    case Phase::handling:
      return std::nullopt;  // the handler has its own
  }
  std::unreachable();
}

void HttpConnection::close_if_overdue(Instant now, bool is_crowded) {
  // The socket turns writable only once megabytes have left, so that is no measure of progress.
  if (phase_ == Phase::replying) {
    const std::uint64_t delivered = stream_.delivered_bytes();
    note_progress(delivered - std::exchange(delivered_bytes_, delivered));
  }
  std::optional<Clock::duration> allowed = time_allowed(is_crowded);
  if (allowed && is_crowded && phase_ != Phase::replying)
    allowed = std::min<Clock::duration>(*allowed, limits::crowded_wait_max);
  if (!allowed || now < phase_start_ + *allowed) return;
  // If the loop was busy, a request may be waiting here through no fault of the caller.
  if (phase_ == Phase::idle && stream_.has_unread_bytes()) return;
  stream_.cut();
}

}  // namespace easel
