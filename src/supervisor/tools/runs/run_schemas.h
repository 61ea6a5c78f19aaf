#pragma once

#include "supervisor/tools/result_schemas.h"

namespace easel {

// The results of the tools that run something.

// As list_runs gives it.
Schema run_row_schema();
Schema run_schema();
// Also the little that is known of a run if the store fails just after it was accepted.
Schema new_run_schema();

// Of call_route and run_blocks.
Schema route_reply_schema();

}  // namespace easel
