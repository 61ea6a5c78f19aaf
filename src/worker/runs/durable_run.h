#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "worker/runs/run_journal.h"
#include "runtime/engine/runtime.h"

namespace easel {

// What the supervisor hands a worker, each time that a run comes into memory.
struct RunOrder {
  std::string id;
  std::string project_id;
  std::string snapshot_id;
  std::int64_t generation = 0;  // of the journal; each attempt has its own
  Json start;                   // {input, params?, trigger, events, rerun?, hasConnection?}
  std::int64_t attempt = 1;
  Milliseconds time_used{};
  std::vector<std::string> batches;
  std::vector<std::vector<std::string>> earlier_journals;  // the oldest first
};

// What scripts read as `trigger`.
Json describe_trigger(const RunOrder& order);

// Runs a workflow, a flow or a queued custom block on the run's input, and gives its output.
Task<Result<Value>> run_from_start(Run& run, Value params);

// One stay of a durable run in a worker's memory.
class DurableRun {
 public:
  DurableRun(Runtime& runtime, RunSetup setup, RunOrder order);

  // Gives {status, batch, timeUsedMs}. With the status `succeeded` comes `output` as JSON text,
  // with `failed` and `denied` come `error`, `publicError` and `mayRetry`, and with `waiting`
  // what Waits describes.
  Task<Json> carry_out();

  void cancel();
  // Lets the running steps finish, and starts no more.
  void wind_down();
  void wake(const std::string& approval_id);

 private:
  Result<> prepare();
  Value make_trigger();
  Task<bool> execute_and_report();
  void watch_deadline();
  void end_with(Json report);
  Json report_of(const Error& error);
  Task<> send(std::string batch);
  void excuse_slow_commit();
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
  Json report_;
};

}  // namespace easel
