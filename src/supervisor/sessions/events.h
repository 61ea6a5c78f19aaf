#pragma once

#include <functional>
#include <string>
#include <utility>

#include "base/clock.h"
#include "base/json.h"
#include "supervisor/store/approvals.h"

namespace easel {

// Something that has just been stored, as /api/events tells it. It never holds a run's values.
struct ServerEvent {
  enum class Type { change, canvas, run, step, approval, recording, test, closing };

  struct Target {
    Kind kind = Kind::route;
    std::string id;

    EASEL_MEMBERS(kind, id)
  };

  static ServerEvent of(const Approval& approval);

  Type type = Type::change;
  std::optional<Target> target;
  std::optional<std::int64_t> revision;
  std::optional<std::string> run_id;
  std::optional<std::string> approval_id;
  std::optional<std::string> test_suite_id;
  std::optional<std::string> key;  // of a block
  std::optional<std::string> env;
  std::optional<std::string> status;
  std::optional<std::string> by;

  EASEL_MEMBERS(type, target, revision, run_id, approval_id, test_suite_id, key, env, status, by)
};

inline const auto& names_of(ServerEvent::Type /*any*/) {
  static constexpr std::array<std::string_view, 8> names = {
      "change", "canvas", "run", "step", "approval", "recording", "test", "closing"};
  return names;
}

// Takes events to their listeners, on the event loop.
class Events {
 public:
  // It must not start or end a listener.
  using Handler = std::function<void(const std::string& project_id, const ServerEvent& event)>;

  // Pass this as a Listener's run id to hear every event. With "", it hears all but step events.
  static constexpr const char* with_steps = "*";

  // In place of a project's id, for an event that tells nothing about any.
  static constexpr const char* every_project = "";

  // Hears events for as long as it lives.
  class Listener {
   public:
    Listener(Events& events, const std::string& run_id, Handler handler)
        : events_(events), place_(events.handlers_.emplace(run_id, std::move(handler))) {
      if (run_id == with_steps && events.on_step_listener) events.on_step_listener();
    }
    Listener(const Listener&) = delete;
    Listener& operator=(const Listener&) = delete;
    ~Listener() { events_.handlers_.erase(place_); }

   private:
    Events& events_;
    std::multimap<std::string, Handler>::iterator place_;
  };

  void publish(const std::string& project_id, const ServerEvent& event) const;
  // To this node's listeners only.
  void deliver(const std::string& project_id, const ServerEvent& event) const;
  std::size_t count_step_listeners() const { return handlers_.count(with_steps); }
  // Step events are costly, so they are made only while someone listens, here or on another node.
  bool are_steps_wanted() const {
    return count_step_listeners() > 0 || Clock::now() < steps_wanted_elsewhere_until;
  }

  // In a cluster: takes each published event to the other nodes.
  Handler relay;
  std::function<void()> on_step_listener;
  Instant steps_wanted_elsewhere_until;

  // Tells each listener that the server is going down, with the type `closing`.
  void close();
  bool is_closed() const { return is_closed_; }

 private:
  std::multimap<std::string, Handler> handlers_;
  bool is_closed_ = false;
};

}  // namespace easel
