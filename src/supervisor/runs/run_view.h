#pragma once

// Runs as the tools show them.

#include "base/net/mask.h"
#include "supervisor/definitions/snapshots.h"

namespace easel {

// The run without its steps and its output.
Json summarise(const RunRecord& run, bool shows_values);

struct RunViewOptions {
  const Mask& mask;
  bool shows_values = true;  // or else only names, statuses, timings and errors without their cause
  std::size_t steps_offset = 0;
  bool shows_exact_results = false;  // each as the next block got it, and never shortened
};

Result<Json> view_run(Store& store, Snapshots& snapshots, const RunRecord& run,
                      const RunViewOptions& options);

// Its writes in doubt.
Result<Json> view_doubts(Store& store, const RunRecord& run, const RunViewOptions& options);

}  // namespace easel
