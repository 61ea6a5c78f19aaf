#include "net/http_server.h"

#include <sys/socket.h>

#include <cerrno>
#include <utility>

#include "base/limits.h"
#include "base/log.h"
#include "net/waiting.h"

namespace easel {

using namespace std::chrono_literals;

HttpServer::HttpServer(EventLoop& loop, Descriptor listener, std::size_t body_bytes_max,
                       HttpHandler handler)
    : loop_(loop),
      body_bytes_max_(body_bytes_max),
      handler_(std::move(handler)),
      listener_(std::move(listener)),
      listener_watch_(std::in_place, loop, listener_.get()),
      accept_pause_(loop),
      sweep_timer_(loop) {
  accept_next();
  sweep();
}

// One connection for each turn of the loop, so that the other workers get their share.
void HttpServer::accept_next() {
  const bool is_full = connections_.size() >= limits::connections_max;
  Descriptor socket(
      is_full ? -1 : accept4(listener_.get(), nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC));
  if (socket) {
    serving_.spawn(serve(std::move(socket)));
  } else if (is_full || errno == EMFILE || errno == ENFILE || errno == ENOBUFS || errno == ENOMEM) {
    log::warn("New connections wait: {} are open, which is all that {} allows.",
              connections_.size(), is_full ? "connections_max" : "the system");
    accept_pause_.after(1s, [this] { accept_next(); });
    return;
  }
  listener_watch_->when(Watch::For::reading, [this] { accept_next(); });
}

Task<> HttpServer::serve(Descriptor socket) {
  const auto connection =
      connections_.emplace(connections_.end(), loop_, std::move(socket), body_bytes_max_);
  co_await connection->serve(handler_);
  connections_.erase(connection);
}

void HttpServer::close_overdue() {
  const Instant now = Clock::now();
  for (HttpConnection& connection : connections_) connection.close_if_overdue(now);
}

void HttpServer::sweep() {
  close_overdue();
  sweep_timer_.after(1s, [this] { sweep(); });
}

Task<> HttpServer::drain() {
  accept_pause_.cancel();
  listener_watch_.reset();
  listener_ = Descriptor();
  for (HttpConnection& connection : connections_) connection.wind_down();
  while (!connections_.empty()) {
    close_overdue();
    co_await sleep(loop_, 10ms);
  }
}

}  // namespace easel
