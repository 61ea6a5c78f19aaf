#include "supervisor/admin/event_stream.h"

#include <functional>

#include "supervisor/admin/access.h"

namespace easel {
namespace {

class EventStream {
 public:
  EventStream(const Services& services, Token caller)
      : services_(services),
        caller_(std::move(caller)),
        listener_(services.events, Events::with_steps,
                  std::bind_front(&EventStream::on_event, this)) {}

  Task<std::optional<std::string>> next() {
    const Events& events = services_.events;
    if (unsent_.empty() && !events.is_closed())
      co_await wait_until(services_.loop, event_arrived_.emplace(services_.loop),
                          Clock::now() + limits::event_keep_alive_interval);
    if (events.is_closed() || unsent_.size() > limits::event_queue_bytes_max)
      co_return std::nullopt;

    // The stream ends if its token is revoked, or cannot be checked. The caller then reconnects.
    const Result<bool> is_caller_known =
        co_await services_.sessions.read([id = caller_.id](Session& session) {
          return session.store().tokens.find(id).has_value();
        });
    if (!is_caller_known.value_or(false)) co_return std::nullopt;
    // An SSE comment detects a caller that has gone, and keeps proxies from timing out.
    co_return unsent_.empty() ? ":\n\n" : std::exchange(unsent_, "");
  }

 private:
  void on_event(const std::string& project_id, const ServerEvent& event) {
    if (project_id != Events::every_project && !caller_.sees(project_id)) return;
    if (unsent_.size() <= limits::event_queue_bytes_max)
      unsent_ += fmt::format("data: {}\n\n", to_text(json_of(event)));
    if (event_arrived_) event_arrived_->set();
  }

  const Services& services_;
  Token caller_;
  std::string unsent_;
  std::optional<Event> event_arrived_;
  Events::Listener listener_;
};

}  // namespace

HttpResponse serve_events(const Services& services, Token caller) {
  if (services.events.count_step_listeners() >= limits::event_listeners_max) {
    return error_response(503,
                          fmt::format("{} callers are listening already (event_listeners_max).",
                                      limits::event_listeners_max));
  }
  HttpResponse response{.body = ": listening\n\n"};
  response.headers.set("Content-Type", "text/event-stream");
  response.headers.set("Cache-Control", "no-store");
  response.more = [stream = std::make_shared<EventStream>(services, std::move(caller))] {
    return stream->next();
  };
  return response;
}

}  // namespace easel
