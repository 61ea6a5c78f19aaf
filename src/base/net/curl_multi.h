#pragma once

#include <curl/curl.h>

#include <map>

#include "base/net/event_loop.h"
#include "base/task.h"

namespace easel {

// Drives libcurl's transfers from the event loop.
class CurlMulti {
 public:
  explicit CurlMulti(EventLoop& loop);
  CurlMulti(const CurlMulti&) = delete;
  CurlMulti& operator=(const CurlMulti&) = delete;
  ~CurlMulti();

  // Cancelling the task aborts the transfer.
  Task<CURLcode> perform(CURL* transfer);

 private:
  struct Socket {
    Socket(EventLoop& loop, int descriptor) : watch(loop, descriptor) {}
    Watch watch;
    int wanted = CURL_POLL_NONE;
  };

  static int on_socket_change(CURL*, curl_socket_t descriptor, int wanted, void* self, void*);
  static int on_timer_change(CURLM*, long delay_ms, void* self);
  void watch(curl_socket_t descriptor);
  void advance(curl_socket_t descriptor, int events);

  EventLoop& loop_;
  Timer timer_;
  std::map<curl_socket_t, Socket> sockets_;
  CURLM* multi_;
};

}  // namespace easel
