#pragma once

#include "base/error.h"
#include "base/json.h"

namespace easel {

// A problem as tools show it: `{block?, field?, line?, reason}`.
Json describe(const Problem& problem);
// The failure of a run as tools show it: `{code, block?, message, detail?, stack?}`.
Json describe_run_error(const Error& error);

}  // namespace easel
