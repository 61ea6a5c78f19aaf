#pragma once

#include <cstddef>
#include <list>
#include <optional>

#include "base/files.h"
#include "base/task.h"
#include "base/task_group.h"
#include "net/event_loop.h"
#include "net/http_connection.h"

namespace easel {

// Serves HTTP/1.1 on a listening socket, which other processes may accept from too.
class HttpServer {
 public:
  HttpServer(EventLoop& loop, Descriptor listener, std::size_t body_bytes_max, HttpHandler handler);

  // Stops accepting, and ends once the requests in flight have their replies.
  Task<> drain();

 private:
  void accept_next();
  Task<> serve(Descriptor socket);
  void close_overdue();
  void sweep();

  EventLoop& loop_;
  std::size_t body_bytes_max_;
  HttpHandler handler_;
  Descriptor listener_;
  std::optional<Watch> listener_watch_;
  Timer accept_pause_;
  Timer sweep_timer_;
  std::list<HttpConnection> connections_;
  TaskGroup serving_;
};

}  // namespace easel
