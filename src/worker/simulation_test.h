#pragma once

#include <gmock/gmock.h>
#include <algorithm>
#include <functional>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/blocks/registry.h"
#include "runtime/engine/block_type.h"
#include "runtime/script/compiler.h"
#include "worker/runs/durable_run.h"

namespace easel {

// What outlasts a crash: the journal, the answers to gates, and the effects on the world.
struct World {
  std::vector<Entry> journal;
  std::set<std::string> approved;  // by step
  std::set<std::string> asked;
  std::multiset<std::string> effects;  // each as its step's path
};

// A worker, with this in the place of the supervisor and its store. Its canvases may also hold
// `effect`, a block that writes to the World.
class Simulation {
 public:
  Simulation()
      : runtime_(
            loop_, {}, heartbeat_, [](easel::Run&, const Error&) {},
            [this](std::string message) { return answer(std::move(message)); }) {}

  void load(const Canvas& canvas,
            const Canvas& custom_block = Canvas::starter(Kind::custom_block)) {
    library_ = std::make_shared<Library>(Library{"project", *runtime_.realm_of("project").value()});
    library_->custom_blocks[custom_type] = compile(custom_block);
    plan_ = compile(canvas);
  }

  // Runs it until it ends or leaves memory.
  RunReport execute(World& world) {
    current_world = &world;
    RunOrder order{.id = "run", .start = {.input = 1, .events = {Json::object()}}};
    if (!world.journal.empty()) order.batches.push_back(pack(world.journal));
    DurableRun run(runtime_,
                   {.library = library_, .plan = plan_, .timeout = std::chrono::minutes(1)},
                   std::move(order));
    RunReport report = run_to_end(loop_, run.execute());
    store(report.batch);
    return report;
  }

  // Approves each gate once the run waits for it.
  RunReport run_through(World& world) {
    while (true) {
      RunReport report = execute(world);
      if (report.status != RunReport::Status::waiting) return report;
      world.approved = world.asked;
    }
  }

  void handle(AppendJournal message) { store(message.batch); }

  Task<GateState> handle(OpenGate gate) {
    current_world->asked.insert(gate.step);
    const bool is_approved = current_world->approved.contains(gate.step);
    return ready(GateState{gate.step, !is_approved, is_approved});
  }

  template <class Message>
  Task<Result<typename Message::Reply>> handle(Message /*message*/) {
    co_return fail("The simulation takes no such message");
  }

  static constexpr const char* custom_type = "user_defined.project.part";

 private:
  static inline World* current_world = nullptr;

  static Task<Result<Next>> make_effect(const Step& step, const NoConfig&) {
    CO_TRY(co_await step.before_effect());
    const auto is_its_intent = [&](const Entry& entry) {
      return entry.type == Entry::Type::intent && entry.step == step.ordinal;
    };
    EXPECT_TRUE(std::ranges::any_of(current_world->journal, is_its_intent))
        << "The intent of " << step.path() << " is not on disk";
    current_world->effects.insert(step.path());
    co_await yield(step.run.loop());
    co_return Next::source(step.input);
  }

  static const BlockType* find_type(std::string_view type) {
    static const BlockType effect = define_block<NoConfig>({.type = "effect"}, {}, make_effect);
    return type == "effect" ? &effect : find_block_type(type);
  }

  std::shared_ptr<const Plan> compile(const Canvas& canvas) {
    Catalog catalog = built_in_catalog();
    catalog.add_custom({.type = "effect"});
    catalog.add_custom({.type = custom_type});
    const Validation validation = validate(
        canvas, {canvas.kind, catalog, std::bind_front(&ScriptCompiler::compile, &compiler_)});
    EXPECT_THAT(validation.issues.error_messages(), testing::IsEmpty());
    return build_plan({.kind = canvas.kind, .clips = true, .parallelism = 3}, canvas,
                      validation.scripts, find_type)
        .value();
  }

  static void store(const std::string& batch) {
    if (!batch.empty())
      std::ranges::move(unpack(batch), std::back_inserter(current_world->journal));
  }

  Task<Result<std::string>> answer(std::string message) {
    co_await yield(loop_);
    co_return co_await ToSupervisor::serve(*this, std::move(message));
  }

  EventLoop loop_;
  Heartbeat heartbeat_;
  ScriptCache cache_;
  ScriptCompiler compiler_{cache_};
  Runtime runtime_;
  std::shared_ptr<Library> library_;
  std::shared_ptr<const Plan> plan_;
};

}  // namespace easel
