#pragma once

#include <set>
#include <string>
#include <vector>

#include "supervisor/store/test_runs.h"

namespace easel {

// What the suites took of one canvas. `how` is SuiteResult::taken or SuiteResult::executed.
std::set<std::string> parts_of(const std::vector<SuiteRun>& runs, const std::string& canvas_id,
                               CanvasParts SuiteResult::* how);

// The TestRun of suites of one target, all of which have ended.
Json view_test_run(const std::vector<SuiteRun>& runs);

}  // namespace easel
