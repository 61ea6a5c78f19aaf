#pragma once

#include "protocol/durable_runs.h"
#include "runtime/engine/runtime.h"
#include "worker/runs/run_journal.h"

namespace easel {

// What scripts read as `trigger`.
Json describe_trigger(const RunOrder& order, const RunStart& start);

// Runs a workflow, a flow or a queued custom block on the run's input, and gives its output.
Task<Result<Value>> run_from_start(Run& run, Value params);

// A durable run while it is in a worker's memory: until it ends, or leaves to wait. One that waits
// may be parked, so that it can go on with no replay.
class DurableRun {
 public:
  DurableRun(Runtime& runtime, RunScheduler& scheduler, RunSetup setup, RunOrder order);
  ~DurableRun();

  Task<RunReport> execute(RunContent content);

  // True after a report of a wait, if the run has stayed as it was.
  bool is_parked() const { return journal_ && journal_->can_be_parked(); }
  // True if the store has just what this run has written, so that no other worker has had it.
  bool can_go_on(const RunOrder& order) const {
    return order.generation == order_.generation && order.batches == order_.batches;
  }
  Task<RunReport> go_on(std::shared_ptr<const Library> library);

  void cancel();
  // Lets the requests under way finish, and starts no more.
  void wind_down();
  void wake(const std::string& awaited_id);

 private:
  Task<Result<>> prepare(RunContent content);
  Result<> set_input(const RunStart& start);
  Task<bool> execute_and_report(Value params);
  Task<RunReport> until_rest();
  void watch_deadline();
  void end_with(Result<RunReport> report);
  RunReport report_of(const Error& error);
  Task<> send(JournalBatch batch);
  Milliseconds time_used() const;

  Runtime& runtime_;
  RunScheduler& scheduler_;
  RunOrder order_;
  Clock::duration timeout_;
  JournalWriter writer_;
  std::optional<RunJournal> journal_;
  std::optional<Run> run_;  // its scripts' requests may be waiting on the journal
  std::optional<ScriptCalls::OpenPort> connection_;
  Event canvas_ended_;
  std::optional<Started<bool>> canvas_;
  Timer deadline_;
  std::optional<Event> rested_;
  std::optional<Result<RunReport>> report_;
  bool is_winding_down_ = false;
};

}  // namespace easel
