#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "supervisor/runs/run_states.h"
#include "supervisor/workers/workers.h"

namespace easel {

// The answer to a worker that speaks for a run which is no longer its own.
Failure run_is_gone();

// Hands queued runs to workers, stores what those report, and queues a run again if its worker
// dies. The store is the truth: all that is held here is which runs are out, each on one stay.
class Dispatcher {
 public:
  struct Node {
    std::string id;  // empty for a single server
    std::size_t runs_max = limits::durable_runs_max;
  };

  Dispatcher(EventLoop& loop, Store& store, Committer& committer, Ledger& ledger,
             Snapshots& snapshots, Events& events, Workers& workers);

  // For a single server. Runs from `first_serial` on are handed out; the others stay as they are.
  void hand_out_from(std::int64_t first_serial);
  // For a node, which is given its runs through begin_stay().
  void act_as(Node node) { node_ = std::move(node); }

  void stop_handing_out() { is_stopping_ = true; }
  std::size_t room(Environment environment);
  bool has_runs_out() const { return !out_.empty(); }
  bool is_out_here(const std::string& run_id) const { return out_.contains(run_id); }
  // Here, or on another node.
  bool is_out(const std::string& run_id);

  // Nothing unless its stay here is the newest.
  std::optional<RunRecord> find_unless_fenced_off(const std::string& run_id);

  // Both are parts of a Committer's job. The first is false for a run that may not start now.
  bool begin_stay(RunRecord& run);
  // For a run whose node has gone.
  void take_back(RunRecord& run);
  // Told once the end of a stay is on disk. May be empty.
  std::function<void(const std::string& run_id)> on_stay_ended;

  // Tells the workers what other nodes have done to their runs.
  void review_stays();
  // The run's script was the last to run in a worker that then went down.
  void blame(const std::string& run_id);

  // Answers question::journal.
  Task<Result<Json>> store_batch(Json question);

 private:
  struct Stay {
    Environment environment;
    std::int64_t fence;
    std::int64_t batches;  // that the store is known to have
    bool is_to_blame = false;
    std::set<std::string> answered_gates;
  };

  std::optional<Timestamp> hand_out(std::int64_t first_serial);
  bool admit(RunRecord& run);
  bool is_lane_full(Runs::Lane lane, const RunRecord& run, std::int64_t width);
  Task<> escort(RunRecord run);
  Task<Result<Json>> carry(RunRecord run);
  Json order_for(const RunRecord& run);
  void end_stay(const std::string& run_id, const Result<Json>& report);
  Json report_of_loss(RunRecord& run, const Error& loss) const;
  void take_batch(RunRecord& run, const Json& message);

  EventLoop& loop_;
  Store& store_;
  Committer& committer_;
  Ledger& ledger_;
  Snapshots& snapshots_;
  Events& events_;
  Workers& workers_;
  Node node_;
  bool is_stopping_ = false;
  std::map<std::string, Stay> out_;  // by the run's id
  std::map<Environment, std::size_t> counts_;
  TaskGroup escorts_;
};

}  // namespace easel
