#include "supervisor/tools/testing/test_view.h"

#include <algorithm>
#include <set>

namespace easel {
namespace {

void add_coverage(const std::vector<SuiteRun>& runs, Json& view) {
  const Json& first = runs.front().result;
  const std::set<std::string> taken = parts_of(runs, text_member(first, "targetId"), "taken");
  const std::set<std::string> executed = parts_of(runs, text_member(first, "targetId"), "executed");
  view["coverage"] = {{"covered", Json::array()}, {"uncovered", Json::array()}};
  for (const Json& entry : member(first, "parts")) {
    const std::string part = plain_text(entry);
    view["coverage"][taken.contains(part) ? "covered" : "uncovered"].push_back(part);
    if (taken.contains(part) && !executed.contains(part) && !part.contains('.'))
      view["mockedBlocks"].push_back(part);
  }
}

}  // namespace

std::set<std::string> parts_of(const std::vector<SuiteRun>& runs, const std::string& canvas_id,
                               const char* how) {
  std::set<std::string> parts;
  for (const SuiteRun& run : runs) {
    for (const Json& part : member(member(run.result, how), canvas_id))
      parts.insert(plain_text(part));
  }
  return parts;
}

Json view_test_run(const std::vector<SuiteRun>& runs) {
  const SuiteRun& first = runs.front();
  Json suites = Json::array();
  std::int64_t passed = 0;
  std::int64_t failed = 0;
  std::int64_t ended_at = 0;
  for (const SuiteRun& run : runs) {
    Json& suite = suites.emplace_back(Json{{"testSuiteId", run.suite_id}});
    for (const char* name : {"name", "status", "durationMs", "teardownError", "cases"})
      suite[name] = run.result.at(name);
    for (const Json& each : run.result.at("cases"))
      ++(each.at("status") == "passed" ? passed : failed);
    ended_at = std::max(ended_at, integer_member(run.result, "endedAt"));
  }
  Json view = {{"runId", first.run_id},
               {"env", first.environment},
               {"status", failed == 0 ? "passed" : "failed"},
               {"passedCount", passed},
               {"failedCount", failed},
               {"durationMs", ended_at - to_number(first.created_at)},
               {"createdAt", to_iso(first.created_at)},
               {"revision", first.result.at("revision")},
               {"suites", std::move(suites)}};
  add_coverage(runs, view);
  return view;
}

}  // namespace easel
