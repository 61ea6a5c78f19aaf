#pragma once

#include <string>
#include <vector>

#include "supervisor/tools/tool.h"

namespace easel {

struct SuiteDraft {
  TestSuite suite;
  std::vector<std::string> warnings;
};

// A new suite that repeats the run and expects the same outcome. A hook stands in for each block
// that reached outside, with what it gave then.
Result<SuiteDraft> suite_from_run(const Call& call, const std::string& run_id);

}  // namespace easel
