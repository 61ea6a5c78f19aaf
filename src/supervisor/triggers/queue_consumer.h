#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "supervisor/runs/run_states.h"
#include "supervisor/workers/workers.h"

namespace easel {

// One queue trigger in one environment, with all that a worker needs to reach its source.
struct QueueLink {
  // Does one of the errands of worker/queue_requests.h. If the source is gone, it fails as
  // `not_found`.
  Task<Result<Json>> ask(Workers& workers, std::string action,
                         Json arguments = Json::object()) const;

  Trigger trigger;
  Environment environment;
  Json address;  // {integration, source}
};

// Turns a queue's messages into runs, and tells the broker how each run ended. A message is
// acknowledged only then, and one that comes again meanwhile starts nothing.
class QueueConsumer {
 public:
  struct Parts {
    EventLoop& loop;
    Store& store;
    Committer& committer;
    Ledger& ledger;
    Snapshots& snapshots;
    Events& events;
    Workers& workers;
  };

  QueueConsumer(Parts parts, QueueLink link);

  const QueueLink& link() const { return link_; }
  // Gives back what it has taken for no run yet, and what a fetch under way still brings.
  void stop();

 private:
  Task<> consume();
  Task<Result<>> take_turn();
  Task<Result<>> settle_ended_runs();
  Task<Result<>> gather();
  Task<Result<Json>> without_repeats(Json messages);
  std::vector<Json> without_started(std::vector<Json> batch) const;
  Result<Json> start_run(const std::vector<Json>& batch);
  Task<> note_holdup(std::string reason);
  Milliseconds poll_wait() const;
  Task<> disable(std::string reason);
  std::int64_t setting(const char* name) const {
    return integer_member(link_.trigger.fields, name);
  }

  Parts parts_;
  QueueLink link_;
  bool is_prepared_ = false;
  std::optional<std::string> holdup_;  // as the store has it, once that is known
  std::deque<Json> taken_;             // from the broker, and in no run yet
  std::size_t taken_bytes_ = 0;
  std::set<std::string> taken_ids_;
  std::optional<Event> run_ended_;
  Events::Listener listener_;
  TaskGroup consuming_;
};

// Acknowledges the run's messages. With an error, they first become dead letters.
Task<Result<>> settle_messages(QueueConsumer::Parts parts, QueueLink link, std::string run_id,
                               std::optional<std::string> error);

}  // namespace easel
