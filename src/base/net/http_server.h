#pragma once

#include <cstddef>
#include <list>
#include <optional>
#include <string>
#include <vector>

#include "base/files.h"
#include "base/members.h"
#include "base/net/event_loop.h"
#include "base/net/http_connection.h"
#include "base/task.h"
#include "base/task_group.h"

namespace easel {

struct PortSettings {
  std::size_t body_bytes_max = 0;
  std::size_t held_bytes_max = 0;            // of all its requests and replies
  std::vector<std::string> trusted_proxies;  // as AddressRange takes them
  TlsFiles tls;
  std::string spill_folder;  // for replies that are read slowly

  EASEL_MEMBERS(body_bytes_max, held_bytes_max, trusted_proxies, tls, spill_folder)
};

// Serves HTTP/1.1 on a listening socket, which other processes may accept from too.
class HttpServer {
 public:
  // Fails if the TLS files cannot be used.
  static Result<std::unique_ptr<HttpServer>> start(EventLoop& loop, Descriptor listener,
                                                   const PortSettings& settings,
                                                   HttpHandler handler);
  HttpServer(Descriptor listener, HttpPort port);

  // Stops accepting, and ends once the requests in flight have their replies.
  Task<> drain();

 private:
  enum class Accepted { one, none, no_room };

  void accept_some();
  Accepted accept_one();
  Task<> serve(Descriptor socket, std::string peer_address);
  void close_overdue();
  void sweep();

  HttpPort port_;
  Descriptor listener_;
  std::optional<Watch> listener_watch_;
  std::size_t accepts_per_turn_ = 1;
  std::optional<Instant> last_without_room_;
  Timer accept_pause_;
  Timer sweep_timer_;
  std::list<HttpConnection> connections_;
  TaskGroup serving_;
};

}  // namespace easel
