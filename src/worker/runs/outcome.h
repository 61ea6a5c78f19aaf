#pragma once

// Between how a step ended and the facts of its last entry.

#include "runtime/engine/step.h"

namespace easel {

void write_outcome(Json& facts, const Step& step, const Result<Next>& outcome);
Result<Next> read_outcome(const Json& facts, const Step& step, Value output);

}  // namespace easel
