#pragma once

#include <compare>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "supervisor/cluster/bus.h"
#include "supervisor/store/runs.h"

namespace easel {

// The runs that one kind of node may take.
struct Lane {
  std::string name() const;

  Environment environment;
  std::string label;  // empty for runs that need none
};

// A message that a run was queued under this fence. Only the store can say whether it still is.
struct QueuedRun {
  std::string run_id;
  std::int64_t fence = 0;
  std::string lane;
  std::string receipt;
};

// The JetStream work queue, which holds one message for each run that is queued or running, and
// hands it out again if its node falls silent.
class WorkQueue {
 public:
  struct State {
    std::string stamp;                             // changes when the stream is made anew
    std::map<std::string, std::int64_t> messages;  // by the lane's name
  };

  WorkQueue(Bus& bus, std::string cluster_id, int replicas);

  // Connects, and makes the stream and the lanes' consumers where they are missing.
  Task<Result<State>> prepare(std::vector<Lane> lanes);

  void publish(const RunRecord& run);
  // The same, but it ends only once the stream has them all.
  Task<Result<>> publish_confirmed(const std::vector<RunRecord>& runs);

  void listen(std::function<void(QueuedRun)> on_message);
  // Also ends the pulls that are open.
  void stop_listening() { bus_.unsubscribe(inbox_); }
  // Asks for up to `count` messages, within `wait`.
  void pull(const Lane& lane, std::size_t count, Clock::duration wait);

  void acknowledge(const QueuedRun& run) { bus_.send(run.receipt, "+ACK"); }
  void keep(const QueuedRun& run) { bus_.send(run.receipt, "+WPI"); }
  void pass_on(const QueuedRun& run);

 private:
  Message message_for(const RunRecord& run) const;

  Bus& bus_;
  std::string stream_;
  std::string inbox_;
  int replicas_;
  std::string stamp_;
};

}  // namespace easel
