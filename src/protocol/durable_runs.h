#pragma once

// The messages by which the supervisor has a worker carry out durable runs.

#include <string>
#include <vector>

#include "base/clock.h"
#include "model/journal/run_start.h"

namespace easel {

// How a run's time in a worker ended.
struct RunReport {
  enum class Status { waiting, succeeded, failed, denied, cancelled };

  Status status = Status::failed;
  std::string batch;  // the rest of its journal
  Milliseconds time_used{};
  std::string output;  // as JSON text
  std::string error;
  std::string public_error;  // only its place and its kind
  bool may_retry = false;
  // What a waiting run waits for. The epoch stands for no time.
  Timestamp wake_at;
  std::vector<std::string> approval_ids;

  EASEL_MEMBERS(status, batch, time_used, output, error, public_error, may_retry, wake_at,
                approval_ids)
};

// Hands a run to a worker, each time that it comes into memory.
struct RunOrder {
  using Reply = RunReport;

  std::string id;
  std::string project_id;
  std::string snapshot_id;
  std::int64_t generation = 0;  // of the journal; each attempt has its own
  RunStart start;
  std::int64_t attempt = 1;
  Milliseconds time_used{};
  std::vector<std::string> batches;
  std::vector<std::vector<std::string>> earlier_journals;  // the oldest first

  EASEL_MEMBERS(id, project_id, snapshot_id, generation, start, attempt, time_used, batches,
                earlier_journals)
};

struct CancelRun {
  using Reply = void;

  std::string run_id;

  EASEL_MEMBERS(run_id)
};

// A gate that the run waits at has been settled.
struct WakeRun {
  using Reply = void;

  std::string run_id;
  std::string approval_id;

  EASEL_MEMBERS(run_id, approval_id)
};

}  // namespace easel
