#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "protocol/durable_runs.h"
#include "runtime/engine/runtime.h"
#include "worker/runs/run_journal.h"

namespace easel {

// What scripts read as `trigger`.
Json describe_trigger(const RunOrder& order);

// Runs a workflow, a flow or a queued custom block on the run's input, and gives its output.
Task<Result<Value>> run_from_start(Run& run, Value params);

// A durable run while it is in a worker's memory: until it ends, or leaves to wait.
class DurableRun {
 public:
  DurableRun(Runtime& runtime, RunSetup setup, RunOrder order);

  Task<RunReport> execute();

  void cancel();
  // Lets the running steps finish, and starts no more.
  void wind_down();
  void wake(const std::string& approval_id);

 private:
  Result<> prepare();
  Value make_trigger();
  Task<bool> execute_and_report();
  void watch_deadline();
  void end_with(RunReport report);
  RunReport report_of(const Error& error);
  Task<> send(std::string batch);
  void pause_clock_during_commit();
  Milliseconds time_used() const;

  Runtime& runtime_;
  RunOrder order_;
  Clock::duration timeout_;
  JournalWriter writer_;
  std::optional<RunJournal> journal_;
  std::optional<Run> run_;  // its scripts' requests may be waiting on the journal
  std::optional<ScriptCalls::OpenPort> connection_;
  Timer deadline_;
  Timer slow_commit_;
  Event ended_;
  std::optional<RunReport> report_;
};

}  // namespace easel
