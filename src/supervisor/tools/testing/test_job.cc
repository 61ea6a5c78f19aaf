#include "supervisor/tools/testing/test_job.h"

#include "model/canvas/coverage.h"
#include "model/suites/suite.h"
#include "supervisor/tools/access/host_access.h"

namespace easel {
namespace {

Result<Json> compile_for(const Call& call, const std::string& project_id,
                         const Snapshot& snapshot) {
  TRY(check_may_run(call, project_id, snapshot));
  return call.server.checker().compile_snapshot(snapshot.text);
}

Json project_for(Supervisor& server, const TestSuite& suite) {
  Json overrides = Json::object();
  for (const Json& entry : member(suite.fields, "appConfigOverrides"))
    overrides[text_member(entry, "key")] = entry.at("value");
  return server.resolver()
      .with_overrides(std::move(overrides))
      .describe(server.store().projects.find(suite.project_id).value(), Environment::development);
}

Result<Json> order_for(const Call& call, const std::string& run_id, const TestTarget& target,
                       const TestSuite& suite) {
  Json order = {{"projectId", suite.project_id},
                {"runId", run_id},
                {"suite", {{"id", suite.id}, {"name", suite.name}, {"fields", suite.fields}}},
                {"project", project_for(call.server, suite)},
                {"recordedAs", target.recorded_as},
                {"scripts", Json::object()},
                {"helpers", Json::object()}};
  for (const PlacedScript& script :
       TRY(call.server.checker().scripts_in(shape::object(suite_fields()), suite.fields)))
    order["scripts"][script.source] = script.facts.code;
  // These are a part of the test, so it is their working copies that run.
  for (const auto& [role, id] : helper_ids(suite.fields)) {
    const SharedSnapshot snapshot = TRY(call.server.runs().snapshots().for_test(
        call.store().items.find(id).value(), Environment::development));
    order["helpers"][role] = TRY(compile_for(call, suite.project_id, *snapshot));
  }
  return order;
}

Json result_of_fault(const Error& error) {
  const Json only_case = {{"name", "run"},
                          {"status", "error"},
                          {"failedChecks", Json::array()},
                          {"traceRunId", nullptr},
                          {"error", shorten(error.message, limits::test_text_chars_max)}};
  return {{"status", "error"},
          {"durationMs", 0},
          {"teardownError", nullptr},
          {"cases", Json::array({only_case})}};
}

void announce(Supervisor& server, const TestJob::Part& part) {
  server.runs().events().publish(
      part.project_id,
      {{"type", "test"},
       {"testSuiteId", part.run.suite_id},
       {"status", part.run.result.is_null() ? Json("running") : part.run.result.at("status")}});
}

Task<> run_part(Supervisor& server, TestJob::Part& part, Semaphore& turns) {
  const Semaphore::Permit turn = co_await turns.acquire();
  part.order["target"] = *part.target;
  Result<Json> answer = co_await server.send_trial(message::suite, std::move(part.order));
  Json& result = part.run.result = answer ? std::move(*answer) : result_of_fault(answer.error());
  for (Json& recording : result["recordings"])
    server.recordings().add(Environment::development, std::move(recording));
  result.erase("recordings");
  merge_members(result, part.facts);
  result["endedAt"] = to_number(wall_time());
  server.store().test_runs.save(part.run);
  announce(server, part);
}

}  // namespace

Result<TestTarget> test_target(Supervisor& server, const Item& item, Environment environment,
                               const std::optional<Version>& candidate) {
  Json recorded_as = {{"revision", item.good_revision}, {"version", 0}};
  if (environment == Environment::production) {
    const std::optional<Version> version =
        candidate && candidate->item_id == item.id ? candidate : server.store().live_version(item);
    if (!version)
      return fail(ErrorCode::conflict, "Not promoted yet, so production has no version to test.");
    recorded_as = {{"revision", version->revision}, {"version", version->number}};
  }
  return TestTarget{item, TRY(server.runs().snapshots().for_test(item, environment, candidate)),
                    std::move(recorded_as), server.store().suites.of_target(item.id)};
}

Result<TestJob> prepare_test_job(const Call& call, const std::string& run_id,
                                 Environment environment, const std::vector<TestTarget>& targets) {
  TRY(call.server.jobs().check_room());
  TestJob job;
  for (const TestTarget& target : targets) {
    const Item& item = target.item;
    const auto compiled =
        std::make_shared<const Json>(TRY(compile_for(call, item.project_id, *target.snapshot)));
    const Canvas canvas =
        call.store().revisions.canvas(item.id, integer_member(target.recorded_as, "revision"));
    const std::vector<std::string> parts =
        testable_parts(canvas, call.server.checker().catalog(item.project_id));
    for (const TestSuite& suite : target.suites) {
      job.parts.push_back({item.project_id,
                           {run_id, suite.id, std::string(name_of(environment)), wall_time()},
                           TRY(order_for(call, run_id, target, suite)),
                           compiled,
                           {{"name", suite.name},
                            {"targetId", item.id},
                            {"parts", parts},
                            {"revision", target.recorded_as.at("revision")}}});
    }
  }
  return job;
}

Task<std::vector<SuiteRun>> run_test_job(Supervisor& server, TestJob job) {
  Transaction transaction = server.store().begin();
  for (const TestJob::Part& part : job.parts) server.store().test_runs.save(part.run);
  transaction.commit();
  for (const TestJob::Part& part : job.parts) announce(server, part);

  Semaphore turns(server.loop(), limits::suites_at_once_max);
  std::vector<TestJob::Part*> loners;
  TaskGroup together;
  for (TestJob::Part& part : job.parts) {
    if (flag_member(part.order.at("suite").at("fields"), "runAlone")) {
      loners.push_back(&part);
    } else {
      together.spawn(run_part(server, part, turns));
    }
  }
  co_await until_empty(server.loop(), together);
  for (TestJob::Part* part : loners) co_await run_part(server, *part, turns);
  server.recordings().flush();

  std::vector<SuiteRun> runs;
  runs.reserve(job.parts.size());
  for (TestJob::Part& part : job.parts) runs.push_back(std::move(part.run));
  co_return runs;
}

}  // namespace easel
