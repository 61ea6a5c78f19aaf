#pragma once

#include "runtime/engine/run.h"
#include "worker/routes/route.h"

namespace easel {

// Checks the body, the query and the path against the route's schemas, in that order, and leaves
// the converted values and the defaults in the run's exchange. A refusal has its list of errors as
// the payload.
Task<Result<>> check_request(Run& run, const Route& route);

// The same for any one value, which is not converted.
Task<Result<Value>> check_value(Run& run, const Validators& validators, const RouteSchema& schema,
                                Value value);

}  // namespace easel
