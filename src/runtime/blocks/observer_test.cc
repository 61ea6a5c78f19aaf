#include <gmock/gmock.h>

#include "model/canvas/edit.h"
#include "runtime/blocks/registry.h"
#include "runtime/engine/chain.h"
#include "runtime/engine/runtime.h"
#include "runtime/script/compiler.h"

namespace easel {
namespace {

// Notes each step, and answers for one of them in the block's place.
struct Recorder : Observer {
  Task<Result<Next>> around(const Step& step) override {
    paths.push_back(step.path());
    return step.path() == replaced ? ready<Result<Next>>(Next::source(Value::number(7)))
                                   : step.execute();
  }

  std::string replaced;
  std::vector<std::string> paths;
};

TEST(Observer, SeesEveryExecutionUnderItsOwnPathAndMayReplaceOne) {
  const Json ops = Json::parse(R"([
    {"op": "add_block", "type": "forloop", "data": {"start": 0, "end": 2}, "connect_from": {"from": "entrypoint_1"}},
    {"op": "add_block", "type": "retry", "data": {"retryType": "none"}, "connect_from": {"from": "forloop_1.executor"}},
    {"op": "add_block", "type": "jsrunner", "data": {"value": "if (input === 1) throw 1"}, "connect_from": {"from": "retry_1.executor"}}])");
  const Catalog catalog = built_in_catalog();
  const Canvas canvas =
      apply_ops(Canvas::starter(Kind::workflow), ops, catalog, nullptr).value().canvas;
  ScriptCache cache;
  ScriptCompiler compiler{cache};
  const Validation validation = validate(
      canvas, {Kind::workflow, catalog, std::bind_front(&ScriptCompiler::compile, &compiler)});

  EventLoop loop;
  Heartbeat heartbeat;
  Runtime runtime(loop, {}, heartbeat, nullptr);
  const auto plan =
      build_plan({Kind::workflow}, canvas, validation.scripts, find_block_type).value();
  const auto recorder = std::make_shared<Recorder>();
  recorder->replaced = "forloop_1[1]/retry_1[1]/jsrunner_1";
  const auto library =
      std::make_shared<Library>(Library{"project", *runtime.realm_of("project").value()});
  easel::Run run(
      runtime,
      {.library = library, .plan = plan, .timeout = std::chrono::minutes(1), .observer = recorder});

  EXPECT_TRUE(run_to_end(loop, run_canvas(run, {*plan}, Value())));
  EXPECT_THAT(recorder->paths,
              testing::ElementsAre("entrypoint_1", "forloop_1", "forloop_1[0]/retry_1",
                                   "forloop_1[0]/retry_1[0]/jsrunner_1", "forloop_1[1]/retry_1",
                                   "forloop_1[1]/retry_1[0]/jsrunner_1",
                                   "forloop_1[1]/retry_1[1]/jsrunner_1"));
}

}  // namespace
}  // namespace easel
