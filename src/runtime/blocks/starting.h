#pragma once

// What the blocks that start another run share.

#include "runtime/engine/step.h"

namespace easel {

Result<Json> to_payload(Realm& realm, const Value& value);

// `request` is that of question::start, without the project. Gives {id, runAt}. If the step is made
// again after a crash, it gets the same run.
Task<Result<Json>> start_other_run(const Step& step, Json request);

}  // namespace easel
