#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "supervisor/cluster/work_queue.h"
#include "supervisor/runs/coordinator.h"

namespace easel {

// Takes runs from the work queue while this node has room, and keeps each one's message until its
// stay has ended. An offer is only a hint: the claim is made in the store.
class Intake {
 public:
  Intake(EventLoop& loop, Store& store, Coordinator& runs, WorkQueue& queue, std::string node_id);

  // Fails if NATS cannot be used.
  Task<Result<>> prepare(std::vector<Lane> lanes);
  // From here on, it gets through any outage by itself.
  void start() { rounds_.spawn(go_round()); }
  void stop_taking();
  bool reaches_queue() const { return reaches_queue_; }

 private:
  enum class Verdict { taken, obsolete, for_another_node, in_hand };

  // What one commit has taken so far. The Dispatcher learns of it only afterwards.
  struct Claims {
    std::set<std::string> run_ids;
    std::map<Environment, std::size_t> counts;
  };

  Task<> go_round();
  void pull();
  void receive(Offer offer);
  Task<> claim_arrivals();
  Verdict judge(const Offer& offer, Claims& claims);
  void answer(const Offer& offer, Verdict verdict);

  EventLoop& loop_;
  Store& store_;
  Coordinator& runs_;
  WorkQueue& queue_;
  std::string node_id_;
  std::vector<Lane> lanes_;
  bool reaches_queue_ = true;
  Instant round_end_;                           // when all open pulls expire
  std::map<std::string, std::size_t> awaited_;  // by lane
  std::vector<Offer> arrivals_;
  std::size_t unjudged_ = 0;
  std::map<std::string, Offer> kept_;  // by the run's id
  TaskGroup rounds_;
  TaskGroup claiming_;
};

}  // namespace easel
