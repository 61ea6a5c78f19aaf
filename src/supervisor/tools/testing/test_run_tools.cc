#include "base/id.h"
#include "base/text.h"
#include "model/suites/assertions.h"
#include "model/suites/suite.h"
#include "supervisor/tools/access/audit.h"
#include "supervisor/tools/canvases/drafts.h"
#include "supervisor/tools/testing/suites.h"
#include "supervisor/tools/testing/test_job.h"
#include "supervisor/tools/testing/test_view.h"

namespace easel {
namespace {

Json still_running(const std::string& run_id) {
  return {{"runId", run_id},
          {"status", "running"},
          {"message", "The tests are still running. get_test_runs will have the result."}};
}

Result<TestTarget> target_for(const Call& call) {
  if (call.has("testSuiteId") == call.has("targetId"))
    return invalid("give either testSuiteId, or targetType and targetId");
  if (call.has("targetId")) {
    TestTarget target = TRY(test_target(call.server, TRY(named_target(call)), call.environment()));
    if (target.suites.empty())
      return fail(ErrorCode::not_found,
                  "The target has no test suite. Make one with save_test_suite.");
    return target;
  }
  const TestSuite suite = TRY(named_suite(call));
  TestTarget target = TRY(test_target(call.server, call.store().items.find(suite.target_id).value(),
                                      call.environment()));
  target.suites = {suite};
  return target;
}

// Of the first draft whose latest revision is not the one that runs, or "".
std::string stale_drafts_in(const Call& call, const TestTarget& target) {
  if (std::string warning = stale_draft_warning(target.item);
      !warning.empty() && call.environment() == Environment::development)
    return warning;
  for (const TestSuite& suite : target.suites) {
    for (const auto& [role, id] : helper_ids(suite.fields)) {
      const Item helper = call.store().items.find(id).value();
      if (const std::string warning = stale_draft_warning(helper); !warning.empty())
        return fmt::format("{}: {}", helper.name, warning);
    }
  }
  return "";
}

Task<> run_and_view(Supervisor& server, TestJob job, std::shared_ptr<Json> view) {
  *view = view_test_run(co_await run_test_job(server, std::move(job)));
}

Task<Result<Json>> run_test_suite(const Call& call) {
  const std::vector<TestTarget> targets(1, CO_TRY(target_for(call)));
  const std::string warning = stale_drafts_in(call, targets.front());
  const std::string run_id = new_id();
  TestJob job = CO_TRY(prepare_test_job(call, run_id, call.environment(), targets));
  const auto view = std::make_shared<Json>(still_running(run_id));
  audit(call, {{"runId", run_id}});
  call.server.jobs().start(run_id, run_and_view(call.server, std::move(job), view));
  co_await call.server.jobs().wait_for(run_id, std::chrono::seconds(call.integer("waitSeconds")));

  if (!warning.empty()) (*view)["warning"] = warning;
  co_return *view;
}

Result<Json> get_test_runs(const Call& call) {
  Json list = Json::array();
  for (const SuiteRun& run :
       call.store().test_runs.of_suite(TRY(named_suite(call)).id, call.integer("limit"))) {
    if (!run.result.is_null()) {
      list.push_back(view_test_run({run}));
      continue;
    }
    Json& view = list.emplace_back(still_running(run.run_id));
    merge_members(view, {{"env", run.environment}, {"createdAt", to_iso(run.created_at)}});
    if (!call.server.jobs().is_running(run.run_id))
      merge_members(view, {{"status", "failed"},
                           {"message", "The server stopped before the tests had ended."}});
  }
  return list;
}

Json given_sample(const Call& call) {
  Json sample = call["sample"];
  for (const auto& [name, value] : member(call["sample"], "headers").items())
    sample["headers"][to_lower(name)] = value;
  return sample;
}

Json last_sample(Store& store, const TestSuite& suite) {
  for (const SuiteRun& run : store.test_runs.of_suite(suite.id, limits::test_runs_kept_max)) {
    if (const Json& sample = member(run.result, "sample"); !sample.is_null()) return sample;
  }
  return nullptr;
}

// What can be told with no sample.
std::vector<std::string> standing_problems(const TestSuite& suite, const Item& target) {
  std::vector<std::string> problems;
  if (target.kind != Kind::route) return problems;
  if (const auto request = request_of(suite.fields, target.settings); !request)
    problems.push_back(request.error().message);
  const Json& assertions = suite.fields.at("assertions");
  for (std::size_t i = 0; i < assertions.size(); ++i) {
    if (assertions[i].at("target") == "schema" &&
        member(target.settings, "responseSchemas").empty())
      problems.push_back(fmt::format("assertions[{}] schema: the route has no responseSchemas", i));
  }
  return problems;
}

Result<Json> validate_test_suite(const Call& call) {
  const TestSuite suite = TRY(named_suite(call));
  std::vector<std::string> problems =
      standing_problems(suite, call.store().items.find(suite.target_id).value());
  const Json sample = call.has("sample") ? given_sample(call) : last_sample(call.store(), suite);
  const Json& assertions = suite.fields.at("assertions");
  std::size_t checked = 0;
  for (std::size_t i = 0; !sample.is_null() && i < assertions.size(); ++i) {
    if (assertions[i].at("target") == "customJs") continue;
    ++checked;
    if (const std::string misfit = misfit_of_assertion(assertions[i], sample); !misfit.empty())
      problems.push_back(fmt::format("assertions[{}] {}", i, misfit));
  }
  const std::string message =
      sample.is_null() ? "There is nothing to check the assertions against. Give a sample, or run "
                         "the suite once."
                       : fmt::format("Checked {}, and found {}.", count_of(checked, "assertion"),
                                     count_of(problems.size(), "problem"));
  const char* source = sample.is_null() ? "none" : "last_run";
  return Json{{"source", call.has("sample") ? "sample" : source},
              {"checked", checked},
              {"problems", problems},
              {"message", message}};
}

}  // namespace

std::vector<Tool> test_run_tools() {
  const Shape sample =
      shape::object({optional("status", shape::integer()),
                     optional("headers", shape::map(shape::text(), shape::any())),
                     optional("body", shape::any()), optional("output", shape::any())});
  return {
      {.name = "run_test_suite",
       .description = "Run a suite, or all of a target's. Gives each case's result, and the blocks "
                      "and branches that no case took. env production tests the live version, with "
                      "development's values.",
       .role = Role::creator,
       .effect = Tool::Effect::runs,
       .arguments = {optional("testSuiteId", shape::text()),
                     optional("targetType", target_type_shape()),
                     optional("targetId", shape::text()), environment_argument(),
                     optional("waitSeconds",
                              shape::integer().between(0, limits::run_wait_seconds_max))
                         .defaults_to(limits::job_wait_default.count())},
       .run_async = run_test_suite},
      {.name = "get_test_runs",
       .description = "A suite's last results, newest first.",
       .role = Role::creator,
       .arguments = {suite_argument(),
                     optional("limit", shape::integer().between(1, limits::test_runs_kept_max))
                         .defaults_to(5)},
       .run = get_test_runs},
      {.name = "validate_test_suite",
       .description =
           "Check a suite's paths and types against a sample or its last run. It runs nothing.",
       .role = Role::creator,
       .arguments = {suite_argument(), optional("sample", sample)},
       .run = validate_test_suite},
  };
}

}  // namespace easel
