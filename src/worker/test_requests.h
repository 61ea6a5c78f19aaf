#pragma once

// Runs of canvases that need not be published. Each order has `projectId`, and the compiled
// snapshot of what it runs as `target`.

#include "worker/published.h"

namespace easel {

// The order also has {runId, suite: {id, name, fields}, scripts, helpers, project, recordedAs}.
// `helpers` are snapshots by role, and `project` has the suite's app config. See run_suite().
Task<Result<Json>> try_suite(Runtime& runtime, Published& published, Json order);

// The order also has a DevRequest as `request`, and the scripts' `params`. Gives a DevReply.
Task<Result<Json>> try_route(Runtime& runtime, Published& published, Json order);

}  // namespace easel
