#include "supervisor/store/test_runs.h"

#include <functional>

namespace easel {

SuiteRun TestRuns::read(const Row& row) const {
  return {row.text("run_id"), row.text("suite_id"), row.text("environment"), row.time("created_at"),
          json_to<std::optional<SuiteResult>>(unseal(row.text("sealed_result"), row.text("id")))};
}

void TestRuns::save(const SuiteRun& run) {
  if (database_.number("SELECT COUNT(*) FROM test_suites WHERE id = ?", {run.suite_id}) == 0)
    return;
  const std::string id = run.run_id + run.suite_id;
  database_.save("test_runs", {{"id", id},
                               {"run_id", run.run_id},
                               {"suite_id", run.suite_id},
                               {"environment", run.environment},
                               {"created_at", run.created_at},
                               {"sealed_result", seal(json_of(run.result), id)}});
  database_.query(
      "DELETE FROM test_runs WHERE suite_id = ? AND id NOT IN "
      "(SELECT id FROM test_runs WHERE suite_id = ? ORDER BY created_at DESC, id DESC LIMIT ?)",
      {run.suite_id, run.suite_id, limits::test_runs_kept_max});
}

std::vector<SuiteRun> TestRuns::of_suite(const std::string& suite_id, std::int64_t count) {
  return database_.all(
      std::bind_front(&TestRuns::read, this),
      "SELECT * FROM test_runs WHERE suite_id = ? ORDER BY created_at DESC, id DESC LIMIT ?",
      {suite_id, count});
}

}  // namespace easel
