#include <algorithm>
#include <functional>
#include <map>

#include <iostream>

#include "base/text.h"
#include "cli/commands.h"
#include "cli/connection.h"
#include "cli/junit.h"

namespace easel {
namespace {

void print_run(const Json& run) {
  std::cout << text_member(run, "targetName") << '\n';
  for (const Json& suite : run.at("suites")) {
    for (const Json& each : suite.at("cases")) {
      std::cout << fmt::format("  {:<7} {}: {}\n", text_member(each, "status"),
                               text_member(suite, "name"), text_member(each, "name"));
      if (each.at("status") == "passed") continue;
      for (const Json& check : each.at("failedChecks"))
        std::cout << "          " << plain_text(check) << '\n';
      if (each.contains("error")) std::cout << "          " << text_member(each, "error") << '\n';
    }
    if (!suite.at("teardownError").is_null())
      std::cout << "          " << text_member(suite, "teardownError") << '\n';
  }
  const Json& uncovered = member(member(run, "coverage"), "uncovered");
  if (!uncovered.empty())
    std::cout << "  not taken: " << join(uncovered.get<std::vector<std::string>>(), ", ") << '\n';
  std::cout << std::flush;
}

// For a target whose suites could not run, so that the report has it too.
Json run_of_refusal(const std::string& reason) {
  const Json only_case = {
      {"name", "start"}, {"status", "error"}, {"failedChecks", Json::array()}, {"error", reason}};
  const Json suite = {{"name", "all suites"},
                      {"durationMs", 0},
                      {"teardownError", nullptr},
                      {"cases", Json::array({only_case})}};
  return {{"passedCount", 0}, {"failedCount", 1}, {"suites", Json::array({suite})}};
}

// `suite` is any one of the target's.
Task<Json> test_target(const TestOptions& options, const Connection& tools, Json suite) {
  Json arguments = {{"targetType", suite.at("targetType")},
                    {"targetId", suite.at("targetId")},
                    {"env", options.environment},
                    {"waitSeconds", limits::run_wait_seconds_max}};
  Result<Json> run = co_await tools.call("run_test_suite", std::move(arguments));
  // A warning means that an older revision was tested, which proves nothing about the latest.
  if (run && (run->contains("warning") || !run->contains("suites")))
    run = fail("{}", text_member(*run, run->contains("warning") ? "warning" : "message"));
  Json result = run ? std::move(*run) : run_of_refusal(run.error().message);
  result["targetName"] =
      fmt::format("{} {}", text_member(suite, "targetType"), text_member(suite, "targetName"));
  co_return result;
}

Task<Result<>> test_all(const TestOptions& options, Connection tools) {
  std::map<std::string, Json> targets;
  for (const std::string& project_id : CO_TRY(co_await tools.projects(options.project))) {
    Json arguments = {{"projectId", project_id}};
    for (const Json& suite :
         CO_TRY(co_await tools.call("list_test_suites", std::move(arguments)))) {
      const std::string& name = text_member(suite, "targetName");
      if (options.targets.empty() || std::ranges::count(options.targets, name) > 0)
        targets[name + "\n" + text_member(suite, "targetId")] = suite;
    }
  }
  for (const std::string& name : options.targets) {
    if (std::ranges::none_of(
            targets, [&](const auto& target) { return target.second.at("targetName") == name; }))
      co_return fail("There is no test suite for {}.", to_text(name));
  }
  if (targets.empty())
    co_return fail("There is no test suite to run. Make one with save_test_suite.");

  Json runs = Json::array();
  std::int64_t passed = 0;
  std::int64_t failed = 0;
  for (const auto& [order, suite] : targets) {
    runs.push_back(co_await test_target(options, tools, suite));
    print_run(runs.back());
    passed += integer_member(runs.back(), "passedCount");
    failed += integer_member(runs.back(), "failedCount");
  }
  std::cout << fmt::format("{} passed, {} failed\n", passed, failed) << std::flush;
  if (!options.junit_file.empty()) CO_TRY(write_junit_report(options.junit_file, runs));
  co_return failed == 0 ? Result<>() : fail("{} failed.", count_of(failed, "case"));
}

}  // namespace

Result<> run_test_suites(const DataFolder& folder, const TestOptions& options) {
  return with_tools(folder, std::bind_front(test_all, std::cref(options)));
}

}  // namespace easel
