#pragma once

#include "runtime/engine/step.h"

namespace easel {

// The scheduler of flows. A block starts once its incoming edges are settled, and several run side
// by side. The result is the output of the one last block that ran, or else an object by key.
Task<Result<Value>> run_flow(Run& run, Frame frame, Value input);

}  // namespace easel
