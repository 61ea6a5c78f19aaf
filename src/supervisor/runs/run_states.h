#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "supervisor/runs/committer.h"
#include "supervisor/sessions/events.h"
#include "supervisor/definitions/snapshots.h"

namespace easel {

// What a run starts with: {input, params?, trigger: {kind, source}, events, rerun?}. `events` has
// the `meta` of each event; with several, `input` lists their payloads.
Json start_of(Json input, const char* kind, const std::string& source);

// The states of runs and of their gates, and the steps between them. Each function is a part of a
// Committer's job or chore.
class Ledger {
 public:
  Ledger(Store& store, Committer& committer, Events& events, const Limits& limits);

  // Told, once it is on disk, of what a running run's worker has to hear.
  std::function<void(const RunRecord& run)> on_cancel;
  std::function<void(const RunRecord& run, const std::string& approval_id)> on_answer;
  // Told, once that is on disk, of each run that has been queued. May be empty.
  std::function<void(const RunRecord& run)> on_queued;

  // `run` says where, by whom and how it is started, and `wake_at` for later. Where an earlier run
  // has its idempotency key, this gives that one.
  Result<RunRecord> create(RunRecord run, const Snapshot& snapshot, const Json& start);
  // For a run that has not started: it will run this instead.
  void repin(RunRecord& run, const Snapshot& snapshot);

  void move(RunRecord& run, RunRecord::Status status, Timestamp wake_at = {});
  void cancel(RunRecord& run, const std::string& reason);
  // Takes a worker's report, as DurableRun gives it.
  void conclude(RunRecord& run, const Json& report);

  // `question` and the result are those of question::gate.
  Json open_gate(const RunRecord& run, const Json& question);
  // `gate` has its new status already.
  void settle_gate(const Approval& gate);

  // Since the server started.
  const RunCounts& ended() const { return ended_; }

  // Other nodes start and end runs too, so in a cluster the totals that the limits go by drift.
  void recount_unfinished() { unfinished_ = store_.runs.count_unfinished(); }
  void recount_history() { history_bytes_ = store_.runs.bytes_of_ended(); }

  // Chores.
  std::optional<Timestamp> wake_due_runs();
  std::optional<Timestamp> expire_gates();
  std::optional<Timestamp> prune_history();
  // Of approvals. A gate goes with its run instead.
  std::optional<Timestamp> prune_changes();

 private:
  void pin(RunRecord& run, const Snapshot& snapshot);
  void end(RunRecord& run, RunRecord::Status status);
  void suspend(RunRecord& run, const Json& report);
  void close_gates(const RunRecord& run, const Json& kept_ids);
  void announce(const Approval& gate);

  Store& store_;
  Committer& committer_;
  Events& events_;
  Limits limits_;
  Instant changes_prune_due_;
  // All as of the last commit.
  RunCounts ended_;
  std::int64_t unfinished_;
  std::int64_t history_bytes_;
};

}  // namespace easel
