#include "supervisor/tools/testing/test_view.h"

#include <algorithm>
#include <set>

namespace easel {
namespace {

void add_coverage(const std::vector<SuiteRun>& runs, Json& view) {
  const SuiteResult& first = runs.front().result.value();
  const std::set<std::string> taken = parts_of(runs, first.target_id, &SuiteResult::taken);
  const std::set<std::string> executed = parts_of(runs, first.target_id, &SuiteResult::executed);
  view["coverage"] = {{"covered", Json::array()}, {"uncovered", Json::array()}};
  for (const std::string& part : first.parts) {
    view["coverage"][taken.contains(part) ? "covered" : "uncovered"].push_back(part);
    if (taken.contains(part) && !executed.contains(part) && !part.contains('.'))
      view["mockedBlocks"].push_back(part);
  }
}

}  // namespace

std::set<std::string> parts_of(const std::vector<SuiteRun>& runs, const std::string& canvas_id,
                               CanvasParts SuiteResult::* how) {
  std::set<std::string> parts;
  for (const SuiteRun& run : runs) {
    const CanvasParts& by_canvas = run.result.value().*how;
    if (const auto found = by_canvas.find(canvas_id); found != by_canvas.end())
      parts.insert(found->second.begin(), found->second.end());
  }
  return parts;
}

Json view_test_run(const std::vector<SuiteRun>& runs) {
  const SuiteRun& first = runs.front();
  Json suites = Json::array();
  std::int64_t passed = 0;
  std::int64_t failed = 0;
  Timestamp ended_at;
  for (const SuiteRun& run : runs) {
    const SuiteResult& result = run.result.value();
    suites.push_back({{"testSuiteId", run.suite_id},
                      {"name", result.name},
                      {"status", json_of(result.status)},
                      {"durationMs", result.duration_ms},
                      {"teardownError", json_of(result.teardown_error)},
                      {"cases", json_of(result.cases)}});
    for (const CaseResult& each : result.cases)
      ++(each.status == TestStatus::passed ? passed : failed);
    ended_at = std::max(ended_at, result.ended_at);
  }

  Json view = {{"runId", first.run_id},
               {"env", first.environment},
               {"status", failed == 0 ? "passed" : "failed"},
               {"passedCount", passed},
               {"failedCount", failed},
               {"durationMs", (ended_at - first.created_at).count()},
               {"createdAt", to_iso(first.created_at)},
               {"revision", first.result.value().revision},
               {"suites", std::move(suites)}};
  add_coverage(runs, view);
  return view;
}

}  // namespace easel
