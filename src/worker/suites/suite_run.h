#pragma once

#include "worker/suites/test_case.h"

namespace easel {

// Runs the suite's setup, its cases in turn, and its teardown. Gives `{status, durationMs,
// teardownError, cases}` as a TestRun shows them, and with them `taken` and `executed` (see Probe),
// `recordings`, and the last outcome as `sample`. Secrets are masked.
Task<Json> run_suite(Runtime& runtime, SuiteOrder order);

}  // namespace easel
