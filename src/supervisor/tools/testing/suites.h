#pragma once

#include "supervisor/tools/tool.h"

namespace easel {

// What the tools of suite_tools.cc do.

Result<Json> save_test_suite(const Call& call);
Result<Json> list_test_suites(const Call& call);
Result<Json> get_test_suite(const Call& call);
Result<Json> delete_test_suite(const Call& call);
Result<Json> clone_test_suite(const Call& call);

}  // namespace easel
