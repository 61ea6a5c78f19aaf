#pragma once

#include "runtime/engine/chain.h"
#include "runtime/engine/run.h"
#include "worker/routes/route.h"

namespace easel {

// Runs the middlewares before the route, its canvas, and the middlewares after it, all in one run.
Task<Result<CanvasEnd>> run_with_middleware(Run& run, const Route& route);

}  // namespace easel
