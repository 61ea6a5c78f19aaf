#pragma once

#include "protocol/development.h"
#include "worker/suites/test_case.h"

namespace easel {

// Runs the suite's setup, its cases in turn, and its teardown.
Task<SuiteReport> run_suite(Runtime& runtime, SuiteOrder order);

}  // namespace easel
