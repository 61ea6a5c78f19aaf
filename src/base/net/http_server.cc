#include "base/net/http_server.h"

#include <sys/resource.h>
#include <sys/socket.h>

#include <algorithm>
#include <cerrno>
#include <utility>

#include "base/limits.h"
#include "base/log.h"
#include "base/net/waiting.h"

namespace easel {

using namespace std::chrono_literals;

namespace {

// Callers must leave the process some descriptors for its own files, pipes and connections.
std::size_t connections_allowed() {
  static const std::size_t allowed = [] {
    rlimit descriptors{};
    getrlimit(RLIMIT_NOFILE, &descriptors);
    return std::min<std::size_t>(limits::connections_max, descriptors.rlim_cur / 4 * 3);
  }();
  return allowed;
}

}  // namespace

Result<std::unique_ptr<HttpServer>> HttpServer::start(EventLoop& loop, Descriptor listener,
                                                      const PortSettings& settings,
                                                      HttpHandler handler) {
  // However little memory there is, two bodies of the largest size must fit.
  HttpPort port{.loop = loop,
                .handler = std::move(handler),
                .body_bytes_max = settings.body_bytes_max,
                .load = PortLoad(std::max(settings.held_bytes_max, 2 * settings.body_bytes_max)),
                .spill_folder = settings.spill_folder};
  for (const std::string& proxy : settings.trusted_proxies)
    port.trusted_proxies.push_back(AddressRange::parse(proxy).value());
  if (settings.tls.is_on()) port.tls = TRY(TlsIdentity::load(settings.tls));
  return std::make_unique<HttpServer>(std::move(listener), std::move(port));
}

HttpServer::HttpServer(Descriptor listener, HttpPort port)
    : port_(std::move(port)),
      listener_(std::move(listener)),
      listener_watch_(std::in_place, port_.loop, listener_.get()),
      accept_pause_(port_.loop),
      sweep_timer_(port_.loop) {
  accept_some();
  sweep();
}

// Accepts one connection for each iteration of the loop, so that the other workers get their share.
// While callers are still queued, the number doubles each time, since a busy loop has few
// iterations.
void HttpServer::accept_some() {
  Accepted last = Accepted::one;
  for (std::size_t count = 0; count < accepts_per_turn_ && last == Accepted::one; ++count)
    last = accept_one();
  accepts_per_turn_ =
      last == Accepted::one ? std::min(2 * accepts_per_turn_, limits::accepts_per_turn_max) : 1;
  if (last != Accepted::no_room)
    return listener_watch_->when(Watch::For::reading, [this] { accept_some(); });

  const bool had_room = !last_without_room_;
  last_without_room_ = Clock::now();
  if (had_room) {
    log::warn(
        "New connections wait, and idle ones are closed: {} are open, which is all that {} "
        "allows.",
        connections_.size(),
        connections_.size() >= limits::connections_max ? "connections_max" : "the system");
  }
  accept_pause_.after(100ms, [this] { accept_some(); });
}

HttpServer::Accepted HttpServer::accept_one() {
  if (connections_.size() >= connections_allowed()) return Accepted::no_room;
  sockaddr_storage storage{};
  auto* peer = reinterpret_cast<sockaddr*>(&storage);
  socklen_t size = sizeof storage;
  Descriptor socket(accept4(listener_.get(), peer, &size, SOCK_NONBLOCK | SOCK_CLOEXEC));
  if (!socket) {
    const bool lacks_room =
        errno == EMFILE || errno == ENFILE || errno == ENOBUFS || errno == ENOMEM;
    return lacks_room ? Accepted::no_room : Accepted::none;
  }
  serving_.spawn(serve(std::move(socket), address_text(*peer)));
  return Accepted::one;
}

Task<> HttpServer::serve(Descriptor socket, std::string peer_address) {
  // However this task ends, the socket is closed.
  struct Listed {
    ~Listed() { list.erase(connection); }
    std::list<HttpConnection>& list;
    std::list<HttpConnection>::iterator connection;
  };
  const Listed listed{connections_, connections_.emplace(connections_.end(), port_,
                                                         std::move(socket), peer_address)};
  co_await listed.connection->serve();
}

void HttpServer::close_overdue() {
  const Instant now = Clock::now();
  if (last_without_room_ && now - *last_without_room_ > limits::crowded_wait_max)
    last_without_room_.reset();
  const bool is_crowded = last_without_room_ || port_.load.is_short_of_memory();
  for (HttpConnection& connection : connections_) connection.close_if_overdue(now, is_crowded);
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
    co_await sleep(port_.loop, 10ms);
  }
}

}  // namespace easel
