#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "base/clock.h"
#include "base/net/caller.h"
#include "base/net/http_message.h"
#include "base/net/http_wire.h"
#include "base/net/port_load.h"
#include "base/net/request_batch.h"
#include "base/net/spilled_reply.h"
#include "base/net/stream.h"
#include "base/task.h"

namespace easel {

struct HttpHandler {
  std::function<Task<HttpResponse>(HttpRequest)> answer;
  // May change the reply to a request that was refused before `answer` saw it.
  std::function<void(const HttpRequest& so_far, HttpResponse& refusal)> adapt_refusal;
  std::function<void(Overload)> on_overload;
  // Whether a request that has queued for long is refused, so that the rest are answered in time.
  bool sheds_late_requests = false;
};

// What the connections of one HttpServer share.
struct HttpPort {
  EventLoop& loop;
  HttpHandler handler;
  std::size_t body_bytes_max;
  std::vector<AddressRange> trusted_proxies;
  std::optional<TlsIdentity> tls;
  PortLoad load;
  Path spill_folder;
  RequestBatch batch{loop};
};

// One caller's socket, owned by the HttpServer. It sets no timer of its own: the server
// periodically has every connection check its deadline.
class HttpConnection {
 public:
  HttpConnection(HttpPort& port, Descriptor socket, std::string_view peer_address);

  // Answers requests until the connection ends.
  Task<> serve();
  // The request in flight, or one that is about to arrive, will be the last.
  void wind_down() { is_winding_down_ = true; }
  // On a port that `is_crowded`, idle and slow callers get shorter timeouts.
  void close_if_overdue(Instant now, bool is_crowded);

 private:
  enum class Phase { idle, reading_header, reading_body, handling, replying, lingering };

  // False if the connection is of no more use.
  Task<bool> read_request();
  // Takes what has arrived. False once the caller has gone.
  bool receive();
  bool lacks_room() const;
  bool is_too_late();
  HttpResponse overload_response(Overload reason) const;
  Task<> refuse(HttpResponse refusal);
  Task<bool> send(std::string head, std::string body);
  // Takes what was written off the front. False once the caller has gone.
  bool write_what_fits(std::string_view& bytes);
  Task<bool> write_slowly(std::string_view bytes);
  Task<bool> send_spilled(std::unique_ptr<SpilledReply> reply);
  Task<> stream(const HttpResponse& response);
  Task<> close_gently();
  void enter(Phase phase);
  void note_progress(std::size_t bytes);
  std::optional<Clock::duration> time_allowed(bool is_crowded) const;

  HttpPort& port_;
  Stream stream_;
  Peer peer_;
  PortLoad::Share held_;
  RequestParser parser_;
  std::string unread_;
  Phase phase_ = Phase::idle;
  Instant phase_start_ = Clock::now();
  std::size_t bytes_moved_ = 0;        // since phase_start_
  std::uint64_t delivered_bytes_ = 0;  // at the last check
  bool was_pipelined_ = false;  // the request came with the one before, and has waited for that
  bool is_winding_down_ = false;
};

}  // namespace easel
