#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "base/clock.h"
#include "base/files.h"
#include "base/task.h"
#include "net/event_loop.h"
#include "net/http_message.h"
#include "net/http_wire.h"

namespace easel {

struct HttpHandler {
  std::function<Task<HttpResponse>(HttpRequest)> answer;
  // May change the reply to a request that was refused before it was whole.
  std::function<void(const HttpRequest& so_far, HttpResponse& refusal)> adapt_refusal;
};

// One caller's socket, owned by the HttpServer. It sets no timer of its own: the server asks every
// connection to look at its deadline now and then.
class HttpConnection {
 public:
  HttpConnection(EventLoop& loop, Descriptor socket, std::size_t body_bytes_max);

  // Answers requests until the connection ends.
  Task<> serve(const HttpHandler& handler);
  // The request in flight, or one that is about to arrive, will be the last.
  void wind_down() { is_winding_down_ = true; }
  void close_if_overdue(Instant now);

 private:
  enum class Phase { idle, reading_header, transferring, handling, lingering };

  Task<bool> read_request(const HttpHandler& handler);
  // Takes what has arrived. False once the caller has gone.
  bool receive();
  Task<bool> send(std::string head, std::string body);
  Task<> stream(const HttpResponse& response);
  Task<> close_gently();
  void enter(Phase phase);
  std::optional<Clock::duration> time_allowed() const;

  Descriptor socket_;
  Watch watch_;
  RequestParser parser_;
  std::string unread_;
  Phase phase_ = Phase::idle;
  Instant phase_start_ = Clock::now();
  bool is_winding_down_ = false;
};

}  // namespace easel
