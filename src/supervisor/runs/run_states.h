#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "protocol/durable_runs.h"
#include "protocol/to_supervisor.h"
#include "supervisor/definitions/snapshots.h"
#include "supervisor/sessions/session.h"

namespace easel {

// The states of runs and of their gates, and the steps between them. It belongs to the Committer's
// thread: each function is a part of one of its jobs or periodic tasks.
class RunStates {
 public:
  // `session` is the Committer's.
  explicit RunStates(Session& session) : session_(session), store_(session.store()) {}

  // These are called on the event loop, once the change is on disk. Each may be empty.
  std::function<void(const RunRecord& run)> on_cancel;
  std::function<void(const RunRecord& run, const std::string& approval_id)> on_answer;
  std::function<void(const RunRecord& run)> on_queued;
  std::function<void(const RunRecord& run)> on_ended;

  // `run` says where, by whom and how it is started, and `wake_at` for later. Where an earlier run
  // has its idempotency key, this gives that one.
  Result<RunRecord> create(RunRecord run, const Snapshot& snapshot, const RunStart& start);
  // Gives a run that has not started another snapshot to run.
  void repin(RunRecord& run, const Snapshot& snapshot);

  void move(RunRecord& run, RunRecord::Status status, Timestamp wake_at = {});
  void cancel(RunRecord& run, const std::string& reason);

  void conclude(RunRecord& run, const RunReport& report);

  GateState open_gate(const RunRecord& run, const OpenGate& request);
  // `gate` has its new status already.
  void settle_gate(const Approval& gate);

  // Both read a total that a limit is checked against. They are called at the start, and in a
  // cluster periodically, since other nodes start and end runs too.
  void recount_unfinished() { unfinished_ = store_.runs.count_unfinished(); }
  void recount_history() { history_bytes_ = store_.runs.bytes_of_ended(); }

  // Periodic tasks.
  std::optional<Timestamp> wake_due_runs();
  std::optional<Timestamp> expire_gates();
  std::optional<Timestamp> prune_history();
  // Prunes the approvals of changes. A gate's approval is removed with its run instead.
  std::optional<Timestamp> prune_changes();

 private:
  void pin(RunRecord& run, const Snapshot& snapshot);
  void end(RunRecord& run, RunRecord::Status status);
  void suspend(RunRecord& run, const RunReport& report);
  void close_gates(const RunRecord& run, const std::vector<std::string>& kept_ids);
  void announce(const Approval& gate);

  Session& session_;
  Store& store_;
  Instant changes_prune_due_;
  // All as of the last commit.
  std::int64_t unfinished_ = 0;
  std::int64_t history_bytes_ = 0;
};

}  // namespace easel
