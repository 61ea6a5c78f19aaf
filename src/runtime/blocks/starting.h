#pragma once

// What the blocks that start another run share.

#include "protocol/to_supervisor.h"
#include "runtime/engine/step.h"

namespace easel {

Result<Json> to_payload(Realm& realm, const Value& value);

// It fills in who asks. If the step is made again after a crash, it gets the same run.
Task<Result<StartedRun>> start_other_run(const Step& step, StartRun request);

}  // namespace easel
