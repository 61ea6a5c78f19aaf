#include "worker/suites/suite_run.h"

#include <algorithm>

#include "base/limits.h"
#include "runtime/engine/chain.h"
#include "runtime/engine/conversions.h"
#include "worker/routes/request_check.h"
#include "model/suites/assertions.h"
#include "worker/suites/web_mocks.h"

namespace easel {
namespace {

using Failures = std::vector<std::string>;

struct Case {
  std::string name;
  Json input;
};

Result<std::vector<Case>> cases_in(const Json& list) {
  if (!list.is_array() || list.empty() || list.size() > limits::test_cases_max)
    return fail("The mode cases needs a list of 1 to {} cases (test_cases_max).",
                limits::test_cases_max);
  std::vector<Case> cases;
  for (const Json& entry : list) {
    const bool is_wrapped =
        entry.is_object() && entry.contains("input") && entry.size() == 1 + entry.count("name");
    const std::string name = is_wrapped ? text_member(entry, "name") : "";
    cases.push_back({name.empty() ? fmt::format("Case {}", cases.size() + 1) : name,
                     is_wrapped ? entry.at("input") : entry});
  }
  return cases;
}

// A run of its own for code that belongs to no block of the target.
struct Aside {
  Aside(Runtime& runtime, const Runnable& target, Milliseconds timeout, const std::string& suite)
      : run(runtime, {.library = target.library, .plan = target.plan, .timeout = timeout}),
        node{.key = "test", .description = "the test suite " + suite},
        frame{*target.plan},
        step{run, frame, node} {}

  template <class T>
  Task<Result<T>> in_time(Task<Result<T>> task) {
    co_return (co_await with_deadline(run.loop(), run.deadline(), std::move(task)))
        .value_or(run_timed_out());
  }

  Run run;
  Node node;
  Frame frame;
  Step step;
};

class SuiteRunner {
 public:
  SuiteRunner(Runtime& runtime, SuiteOrder order) : runtime_(runtime), order_(std::move(order)) {}

  Task<Json> run() {
    const Instant start = Clock::now();
    const Result<std::vector<Case>> cases = co_await prepare();
    if (!cases)
      add_result(only_case_name(), cases.error().code == ErrorCode::timeout ? "timeout" : "error",
                 cases.error().with_cause(), {});
    for (std::size_t i = 0; cases && i < cases->size(); ++i) co_await run_case(i, (*cases)[i]);

    const auto worst = std::ranges::find_if(
        results_, [](const Json& result) { return result.at("status") != "passed"; });
    const Json status = worst == results_.end() ? Json("passed") : worst->at("status");
    Json facts = {
        {"setup", setup_}, {"outcome", status}, {"request", last_request_}, {"response", sample_}};
    const Result<Json> teardown =
        co_await run_helper("teardown", timeout_of("teardownTimeoutMs"), std::move(facts));

    mask().apply_inside(sample_);
    if (to_text(sample_).size() > limits::suite_value_bytes_max) sample_ = nullptr;
    co_return Json{
        {"status", status},
        {"durationMs", in_milliseconds(Clock::now() - start)},
        {"teardownError", teardown ? Json() : Json(shown(teardown.error().with_cause()))},
        {"cases", results_},
        {"taken", taken_},
        {"executed", executed_},
        {"recordings", recordings_},
        {"sample", sample_}};
  }

 private:
  const char* only_case_name() const { return order_.route ? "request" : "run"; }
  Milliseconds timeout_of(const char* field) const {
    return Milliseconds(integer_member(order_.fields, field));
  }
  std::string shown(std::string_view text) const {
    return shorten(mask().apply(text), limits::test_text_chars_max);
  }

  const Mask& mask() const { return runtime_.mask_of(order_.target.library->project_id); }
  Json script_facts() const { return {{"runId", order_.run_id}, {"setup", setup_}}; }

  Task<Result<std::vector<Case>>> prepare() {
    setup_ = CO_TRY(co_await run_helper("setup", timeout_of("setupTimeoutMs"), Json::object()));
    const Json input = CO_TRY(co_await load_input());
    if (text_member(member(order_.fields, "input"), "mode") == "cases") co_return cases_in(input);
    co_return std::vector(1, Case{only_case_name(), input});
  }

  Task<Result<Json>> load_input() {
    const Json& input = member(order_.fields, "input");
    const Milliseconds timeout(
        integer_member(input, "timeoutMs", Milliseconds(limits::test_script_wait_max).count()));
    if (text_member(input, "source") == "loader") {
      Json facts = {{"setup", setup_}};
      co_return co_await run_helper("loader", timeout, std::move(facts));
    }
    if (text_member(input, "source") != "script") co_return member(input, "raw");
    const Script script = test_script(order_.scripts, text_member(input, "script"), "input.script");
    Aside aside(runtime_, order_.target, timeout, order_.name);
    const Result<Verdict> verdict =
        co_await aside.in_time(run_test_script(aside.step, script, script_facts()));
    if (!verdict)
      co_return fail(verdict.error().code, "The input script failed: {}",
                     verdict.error().with_cause());
    co_return as_json(aside.run.realm(), verdict->returned);
  }

  // Gives null where the suite has no such block.
  Task<Result<Json>> run_helper(std::string phase, Milliseconds timeout, Json facts) {
    const auto helper = order_.helpers.find(phase);
    if (helper == order_.helpers.end()) co_return Json();
    merge_members(facts, {{"phase", phase},
                          {"runId", order_.run_id},
                          {"suite", {{"id", order_.id}, {"name", order_.name}}}});
    Aside aside(runtime_, helper->second, timeout, order_.name);
    CO_TRY(aside.run.set_variable("testsuite", Value::of(facts)));
    const Frame frame{*helper->second.plan, Value::json("{}")};
    const Result<CanvasEnd> end =
        co_await aside.in_time(run_canvas(aside.run, frame, Value::null()));
    if (end && !end->is_failure()) co_return as_json(aside.run.realm(), end->output);
    const Error& error = end ? *end->handled : end.error();
    co_return fail(error.code, "The {} failed: {}", phase, error.with_cause());
  }

  Task<> run_case(std::size_t index, Case test) {
    Json facts = script_facts();
    facts["case"] = {{"index", index}, {"name", test.name}, {"input", test.input}};
    const auto probe =
        std::make_shared<Probe>(member(order_.fields, "hooks"), order_.scripts, facts);
    const auto library = std::make_shared<Library>(*order_.target.library);
    library->mock_request = WebMocks(member(order_.fields, "httpMocks"));
    auto running = order_.route ? run_route_case(runtime_, order_, library, probe)
                                : run_durable_case(runtime_, order_, library, probe, test.input);
    Result<CaseRun> run = co_await running;
    for (const auto& [canvas, parts] : probe->taken())
      taken_[canvas].insert(parts.begin(), parts.end());
    for (const auto& [canvas, keys] : probe->executed())
      executed_[canvas].insert(keys.begin(), keys.end());
    if (!run) co_return add_result(test.name, "error", run.error().with_cause(), {});

    last_request_ = order_.route ? run->request : test.input;
    sample_ = run->outcome;
    facts["subject"] = order_.route ? Json{{"request", run->request}, {"response", run->outcome}}
                                    : Json{{"input", test.input}, {"result", run->outcome}};
    Result<Failures> failures = fail("{}", probe->fault());
    if (probe->fault().empty())
      failures = co_await judge(run->outcome, std::move(facts), probe->failed_checks());
    conclude(test.name, *run, failures);
  }

  void conclude(const std::string& name, CaseRun& run, const Result<Failures>& failures) {
    std::string error;
    if (run.error)
      error = (run.error->origin ? run.error->origin->key + ": " : "") + run.error->with_cause();
    const char* status = failures && failures->empty() ? "passed" : "failed";
    const bool may_crash =
        std::ranges::any_of(member(order_.fields, "assertions"), expects_something);
    if (!failures || (run.has_crashed && !may_crash)) status = "error";
    if (run.error && run.error->code == ErrorCode::timeout) status = "timeout";
    add_result(name, status, failures ? error : failures.error().with_cause(),
               failures.value_or(Failures()));

    if (order_.route) results_.back()["statusCode"] = run.outcome.at("status");
    if (run.recording.is_null()) return;
    results_.back()["traceRunId"] = run.recording.at("id");
    merge_members(run.recording,
                  {{"testRunId", order_.run_id}, {"testLabel", shown(order_.name + ": " + name)}});
    recordings_.push_back(std::move(run.recording));
  }

  void add_result(const std::string& name, const char* status, const std::string& error,
                  Failures failures) {
    failures.resize(std::min(failures.size(), limits::failed_checks_max));
    for (std::string& failure : failures) failure = shown(failure);
    results_.push_back({{"name", shown(name)},
                        {"status", status},
                        {"failedChecks", failures},
                        {"traceRunId", nullptr}});
    if (!error.empty()) results_.back()["error"] = shown(error);
  }

  Task<Result<Failures>> judge(const Json& outcome, Json facts, Failures failures) {
    const Json& assertions = member(order_.fields, "assertions");
    for (std::size_t i = 0; i < assertions.size(); ++i) {
      const std::string& target = text_member(assertions[i], "target");
      if (target == "customJs") {
        std::ranges::move(CO_TRY(co_await judge_by_code(i, facts)), std::back_inserter(failures));
      } else if (target == "schema") {
        std::ranges::move(CO_TRY(co_await judge_by_schema(outcome)), std::back_inserter(failures));
      } else if (std::string failure = judge_assertion(assertions[i], outcome); !failure.empty()) {
        failures.push_back(std::move(failure));
      }
    }
    co_return failures;
  }

  Task<Result<Failures>> judge_by_code(std::size_t index, Json facts) {
    const std::string place = fmt::format("assertions[{}].customJs", index);
    const Script script = test_script(
        order_.scripts, text_member(order_.fields.at("assertions").at(index), "customJs"), place);
    Aside aside(runtime_, order_.target, limits::test_script_wait_max, order_.name);
    Result<Verdict> verdict =
        co_await aside.in_time(run_test_script(aside.step, script, std::move(facts)));
    if (!verdict)
      co_return Failures(1, fmt::format("{} threw: {}", place, verdict.error().with_cause()));
    if (verdict->failure) verdict->failed_checks.push_back(*verdict->failure);
    if (verdict->check_count == 0 && !verdict->failure)
      co_return Failures(1, place + " reached no t.expect");
    co_return std::move(verdict->failed_checks);
  }

  Task<Result<Failures>> judge_by_schema(const Json& outcome) {
    const std::string status = to_text(outcome.at("status"));
    const Json& definition = member(member(order_.route_settings, "responseSchemas"), status);
    if (definition.is_null())
      co_return Failures(1, "schema: the route has no response schema for the status " + status);
    const Schema schema(definition, order_.validators);
    Aside aside(runtime_, order_.target, limits::test_script_wait_max, order_.name);
    const Result<Value> checked =
        co_await aside.in_time(check_value(aside.run, schema, Value::of(outcome.at("body"))));
    if (checked) co_return Failures();
    if (checked.error().payload.empty()) co_return Failure(checked.error());
    Failures failures;
    for (const Json& entry : CO_TRY(parse_json(checked.error().payload))) {
      const std::string& path = text_member(entry, "path");
      for (const Json& error : entry.at("errors"))
        failures.push_back(
            fmt::format("schema: body{}{}: {}", path.empty() ? "" : ".", path, plain_text(error)));
    }
    co_return failures;
  }

  Runtime& runtime_;
  SuiteOrder order_;
  Json setup_;
  Json last_request_;
  Json sample_;
  Json results_ = Json::array();
  Json recordings_ = Json::array();
  Probe::Parts taken_;
  Probe::Parts executed_;
};

}  // namespace

Task<Json> run_suite(Runtime& runtime, SuiteOrder order) {
  SuiteRunner runner(runtime, std::move(order));
  co_return co_await runner.run();
}

}  // namespace easel
