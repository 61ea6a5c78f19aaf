#pragma once

#include "base/net/channel.h"
#include "base/net/http_server.h"
#include "model/routes/traffic.h"
#include "worker/published.h"

namespace easel {

// A production worker's side of the routes port. It answers callers, and tells the supervisor what
// it has served. What it is given must outlive it.
class RoutesPort {
 public:
  RoutesPort(Runtime& runtime, const Published& published, Channel& supervisor)
      : runtime_(runtime), published_(published), supervisor_(supervisor) {}

  Result<> open(Descriptor listener, const PortSettings& settings);
  // Ends once the requests in flight have their replies.
  Task<> drain();

 private:
  Task<HttpResponse> answer(HttpRequest request);
  void add_cors_headers(const HttpRequest& request, HttpResponse& refusal) const;
  void queue_recording(RecordedRequest recorded);
  void send_recordings();
  TrafficReport& traffic();
  void report_traffic();

  Runtime& runtime_;
  const Published& published_;
  Channel& supervisor_;
  TrafficReport traffic_;
  Timer traffic_timer_{runtime_.loop()};
  // Those of this turn of the loop, so that the supervisor is woken once for them all.
  std::vector<RecordedRequest> recordings_;
  Timer recordings_timer_{runtime_.loop()};
  std::size_t recordings_dropped_ = 0;
  std::unique_ptr<HttpServer> server_;
};

}  // namespace easel
