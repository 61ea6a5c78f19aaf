#pragma once

#include <map>
#include <set>

#include "supervisor/cluster/work_queue.h"
#include "supervisor/runs/run_service.h"

namespace easel {

// Takes runs from the work queue while this node has room, and keeps each one's message until its
// lease has ended. A message is only a hint: the claim is made in the store.
class RunConsumer {
 public:
  RunConsumer(EventLoop& loop, RunService& runs, WorkQueue& queue)
      : loop_(loop), runs_(runs), queue_(queue) {}

  // Fails if NATS cannot be used.
  Task<Result<>> prepare(std::vector<Lane> lanes);
  // Starts pulling, and from then on recovers from any outage by itself.
  void start() {
    pulling_.spawn(keep_pulling());
    pulling_.spawn(keep_shares());
  }
  void stop_taking();
  bool reaches_queue() const { return reaches_queue_; }

 private:
  enum class Claim { taken, obsolete, for_another_node, in_progress };

  // What one commit has taken so far. The Dispatcher learns of it only afterwards.
  struct Claims {
    std::set<std::string> run_ids;
    std::map<Environment, std::size_t> counts;
  };

  Task<> keep_pulling();
  Task<> keep_shares();
  void pull();
  void receive(QueuedRun message);
  Task<> claim_arrivals();
  Claim claim(Session& session, const QueuedRun& message, Claims& claims) const;
  void answer(const QueuedRun& message, Claim outcome);

  EventLoop& loop_;
  RunService& runs_;
  WorkQueue& queue_;
  std::vector<Lane> lanes_;
  bool reaches_queue_ = true;
  Instant round_end_;                           // when all open pulls expire
  std::map<std::string, std::size_t> awaited_;  // by lane
  std::vector<QueuedRun> arrivals_;
  std::size_t unclaimed_ = 0;
  std::map<std::string, QueuedRun> kept_;  // by the run's id
  TaskGroup pulling_;
  TaskGroup claiming_;
};

}  // namespace easel
