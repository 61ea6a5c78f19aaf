#pragma once

// Runs of canvases that need not be published. Each request brings the snapshot that it runs.

#include "protocol/development.h"
#include "worker/published.h"

namespace easel {

Task<Result<SuiteReport>> try_suite(Runtime& runtime, Published& published, RunSuite request);
Task<Result<DevReply>> try_route(Runtime& runtime, Published& published, TryRoute request);

}  // namespace easel
