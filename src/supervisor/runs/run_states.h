#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "protocol/durable_runs.h"
#include "protocol/to_supervisor.h"
#include "supervisor/definitions/snapshots.h"
#include "supervisor/runs/history.h"
#include "supervisor/sessions/session.h"

namespace easel {

// The states of runs and of their gates, and the steps between them. It belongs to the Committer's
// thread: each function is a part of one of its jobs or periodic tasks.
class RunStates {
 public:
  // `session` is the Committer's.
  explicit RunStates(Session& session)
      : session_(session), store_(session.store()), history_(session) {}

  // These are called on the event loop, once the change is on disk. Each may be empty.
  std::function<void(const RunRecord& run)> on_cancel;
  std::function<void(const RunRecord& run, const std::string& awaited_id)> on_answer;
  std::function<void(const RunRecord& run)> on_queued;
  std::function<void(const RunRecord& run)> on_ended;

  // This one is called in the transaction that ends the run.
  std::function<void(const RunRecord& run, bool is_timeout)> on_failure;

  // `run` says where, by whom and how it is started, and `wake_at` for later. Where an earlier run
  // has its idempotency key, this gives that one.
  Result<RunRecord> create(RunRecord run, const Snapshot& snapshot, const RunStart& start);
  // Gives a run that has not started another snapshot to run.
  void repin(RunRecord& run, const Snapshot& snapshot);

  void move(RunRecord& run, RunRecord::Status status, Timestamp wake_at = {});
  void cancel(RunRecord& run, const std::string& reason);

  void conclude(RunRecord& run, const RunReport& report);

  // Replaces the writes in doubt of a run that has ended.
  void set_doubts(RunRecord& run, const std::vector<Doubt>& doubts);
  // A retry takes over from a run in doubt.
  void hand_over_doubts(RunRecord run, const RunRecord& successor);
  // Queues a run that has ended, so that it goes on.
  void reopen(RunRecord& run);
  // Something that the run waits for has been settled.
  void wake(const std::string& run_id, const std::string& awaited_id);

  GateState open_gate(const RunRecord& run, const OpenGate& request);
  // `gate` has its new status already.
  void settle_gate(const Approval& gate);

  // Reads the total that a limit is checked against. It is called at the start, and in a cluster
  // periodically, since other nodes start and end runs too.
  void recount_unfinished() { unfinished_ = store_.runs.count_unfinished(); }
  History& history() { return history_; }

  // Periodic tasks.
  std::optional<Timestamp> wake_due_runs();
  std::optional<Timestamp> expire_gates();

 private:
  void pin(RunRecord& run, const Snapshot& snapshot);
  void end(RunRecord& run, RunRecord::Status status, bool keeps_gates = false);
  void suspend(RunRecord& run, const RunReport& report);
  // Closes its gates and its waits.
  void stop_waiting(const RunRecord& run, const std::vector<std::string>& kept_ids);
  void close_waits(const RunRecord& run, const std::vector<std::string>& kept_ids);
  void announce(const Approval& gate);

  Session& session_;
  Store& store_;
  History history_;
  std::int64_t unfinished_ = 0;  // as of the last commit
};

}  // namespace easel
