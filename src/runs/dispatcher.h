#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "runs/ledger.h"
#include "runs/workers.h"

namespace easel {

// Hands queued runs to workers, stores what those report, and queues a run again if its worker
// dies. The store is the truth: all that is held here is which runs are out.
class Dispatcher {
 public:
  Dispatcher(EventLoop& loop, Store& store, Committer& committer, Ledger& ledger,
             Snapshots& snapshots, Events& events, Workers& workers);

  // Runs from `first_serial` on are handed out; the others stay as they are.
  void start(std::int64_t first_serial);
  void stop_handing_out() { is_stopping_ = true; }
  bool has_runs_out() const { return !out_.empty(); }
  bool is_out(const std::string& run_id) const { return out_.contains(run_id); }

  // The run's script was the last to run in a worker that then went down.
  void blame(const std::string& run_id);

  // Answers question::journal.
  Task<Result<Json>> store_batch(Json question);

 private:
  std::optional<Timestamp> hand_out();
  bool admit(RunRecord& run);
  Task<> escort(RunRecord run);
  Json order_for(const RunRecord& run);
  Json report_of_loss(RunRecord& run, const Error& loss) const;
  void take_batch(RunRecord& run, const Json& message);

  EventLoop& loop_;
  Store& store_;
  Committer& committer_;
  Ledger& ledger_;
  Snapshots& snapshots_;
  Events& events_;
  Workers& workers_;
  std::int64_t first_serial_ = 0;
  bool is_stopping_ = false;
  std::map<std::string, bool> out_;  // by id: whether it is to blame
  std::map<Environment, std::size_t> counts_;
  TaskGroup escorts_;
};

}  // namespace easel
