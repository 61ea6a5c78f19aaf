#pragma once

#include <string>
#include <vector>

#include "model/suites/suite_result.h"
#include "supervisor/store/table.h"

namespace easel {

// One suite's part of a test run.
struct SuiteRun {
  std::string run_id;
  std::string suite_id;
  std::string environment;
  Timestamp created_at;
  std::optional<SuiteResult> result;  // empty until it has ended
};

class TestRuns : public SealedTable {
 public:
  using SealedTable::SealedTable;

  // Only a suite's newest are kept. Does nothing if the suite has gone meanwhile.
  void save(const SuiteRun& run);
  // The newest first.
  std::vector<SuiteRun> of_suite(const std::string& suite_id, std::int64_t count);

 private:
  SuiteRun read(const Row& row) const;
};

}  // namespace easel
