#include "supervisor/tools/result_schemas.h"
#include "supervisor/tools/testing/suite_checks.h"
#include "supervisor/tools/testing/test_runs.h"

namespace easel {
namespace {

Schema status_schema() {
  return schema::titled("TestStatus", schema::choice_of(names_of(TestStatus())));
}

Schema case_schema() {
  return schema::titled("CaseResult", schema::object({
                                          required("name", schema::text()),
                                          required("status", status_schema()),
                                          required("failedChecks", schema::texts()),
                                          required("traceRunId", schema::text().or_null()),
                                          optional("error", schema::text()),
                                          optional("statusCode", schema::integer()),
                                      }));
}

Schema suite_schema() {
  return schema::titled("SuiteResult", schema::object({
                                           required("testSuiteId", schema::text()),
                                           required("name", schema::text()),
                                           required("status", status_schema()),
                                           required("durationMs", schema::number()),
                                           required("teardownError", schema::text().or_null()),
                                           required("cases", schema::list(case_schema())),
                                       }));
}

Schema test_run_schema() {
  return schema::titled("TestRun",
                        schema::object({
                            required("runId", schema::text()),
                            required("status", schema::choice({"running", "passed", "failed"})),
                            optional("message", schema::text(), "Why it has no results."),
                            optional("warning", schema::text()),
                            optional("env", schema::environment()),
                            optional("createdAt", schema::text()),
                            // These are there once it has ended.
                            optional("passedCount", schema::integer()),
                            optional("failedCount", schema::integer()),
                            optional("durationMs", schema::number()),
                            optional("revision", schema::integer()),
                            optional("suites", schema::list(suite_schema())),
                            optional("coverage",
                                     schema::object({required("covered", schema::texts()),
                                                     required("uncovered", schema::texts())}),
                                     "Keys of blocks, and branches as key.handle."),
                            optional("mockedBlocks", schema::texts()),
                        }));
}

}  // namespace

std::vector<Tool> test_run_tools() {
  const Schema sample =
      schema::object({optional("status", schema::integer()),
                      optional("headers", schema::map(schema::text(), schema::any())),
                      optional("body", schema::any()), optional("output", schema::any())});
  return {
      {.name = "run_test_suite",
       .description = "Run a suite, or all of a target's. Gives each case's result, and the blocks "
                      "and branches that no case took. env production tests the live version, with "
                      "development's values.",
       .role = Role::creator,
       .effect = Tool::Effect::runs,
       .arguments = {optional("testSuiteId", schema::text()),
                     optional("targetType", target_type_schema()),
                     optional("targetId", schema::text()), environment_argument(),
                     optional("waitSeconds",
                              schema::integer().between(0, limits::run_wait_seconds_max))
                         .defaults_to(limits::job_wait_default.count())},
       .result = test_run_schema(),
       .run_async = run_test_suite,
       .audits_itself = true},
      {.name = "get_test_runs",
       .description = "A suite's last results, newest first.",
       .role = Role::creator,
       .arguments = {suite_argument(),
                     optional("limit", schema::integer().between(1, limits::test_runs_kept_max))
                         .defaults_to(5)},
       .result = schema::list(test_run_schema()),
       .run = get_test_runs},
      {.name = "validate_test_suite",
       .description =
           "Check a suite's paths and types against a sample or its last run. It runs nothing.",
       .role = Role::creator,
       .arguments = {suite_argument(), optional("sample", sample)},
       .result = schema::object({required("source", schema::choice({"sample", "last_run", "none"})),
                                 required("checked", schema::integer()),
                                 required("problems", schema::texts()),
                                 required("message", schema::text())}),
       .run = validate_test_suite},
  };
}

}  // namespace easel
