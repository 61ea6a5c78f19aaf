#pragma once

// The messages by which the supervisor has a worker carry out durable runs.

#include <string>
#include <vector>

#include "base/clock.h"
#include "model/journal/batch.h"
#include "model/journal/run_start.h"

namespace easel {

// How a run's time in a worker ended.
struct RunReport {
  enum class Status { waiting, succeeded, failed, denied, cancelled };

  Status status = Status::failed;
  JournalBatch batch;  // the rest of its journal
  Milliseconds time_used{};
  std::string output;  // as JSON text
  std::string error;
  std::string public_error;  // only its place and its kind
  bool is_timeout = false;
  bool may_retry = false;
  Milliseconds retry_after{};  // what the server that failed has asked for
  std::vector<Doubt> doubts;
  // What a waiting run waits for. The epoch stands for no time.
  Timestamp wake_at;
  std::vector<std::string> awaited_ids;  // of approvals and of waits

  EASEL_MEMBERS(status, batch, time_used, output, error, public_error, is_timeout, may_retry,
                retry_after, doubts, wake_at, awaited_ids)
};

struct RunContent {
  RunStart start;
  std::vector<Batches> generations;  // up to the present one

  EASEL_MEMBERS(start, generations)
};

// Hands a run to a worker, each time that it comes into memory.
struct RunOrder {
  using Reply = RunReport;

  std::string id;
  std::string project_id;
  std::string snapshot_id;
  std::int64_t generation = 0;  // of the journal; each attempt has its own
  std::int64_t attempt = 1;
  Milliseconds time_used{};
  std::int64_t batches = 0;  // that the store has
  std::int64_t step_count = 0;
  // Left out if it is large. The worker then asks for it, unless the run is still in its memory.
  std::optional<RunContent> content;

  EASEL_MEMBERS(id, project_id, snapshot_id, generation, attempt, time_used, batches, step_count,
                content)
};

struct CancelRun {
  using Reply = void;

  std::string run_id;

  EASEL_MEMBERS(run_id)
};

// A gate or a wait of the run has been settled.
struct WakeRun {
  using Reply = void;

  std::string run_id;
  std::string awaited_id;

  EASEL_MEMBERS(run_id, awaited_id)
};

}  // namespace easel
