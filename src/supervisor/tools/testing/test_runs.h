#pragma once

#include "supervisor/tools/tool.h"

namespace easel {

// What the tools of test_run_tools.cc do.

Task<Result<Json>> run_test_suite(const AsyncCall& call);
Result<Json> get_test_runs(const Call& call);
Result<Json> validate_test_suite(const Call& call);

}  // namespace easel
