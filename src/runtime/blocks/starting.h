#pragma once

// What the blocks that start or wake another run share.

#include "protocol/to_supervisor.h"
#include "runtime/engine/step.h"

namespace easel {

Result<Json> to_payload(Realm& realm, const Value& value);

// A key by which the supervisor knows a request that the step has made before. "" on a route.
std::string key_of_request(const Step& step);

// It fills in who asks. If the step is made again, it gets the same run.
Task<Result<StartedRun>> start_other_run(const Step& step, StartRun request);

Task<Result<std::string>> event_key(const Step& step, const Expr& expr);

}  // namespace easel
