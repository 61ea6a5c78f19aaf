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
#include "worker/runs/durable_run.h"
#include "runtime/engine/block_type.h"
#include "protocol/questions.h"
#include "runtime/script/compiler.h"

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
            loop_, {}, pulse_, [](easel::Run&, const Error&) {},
            std::bind_front(&Simulation::answer, this)) {}

  void load(const Canvas& canvas,
            const Canvas& custom_block = Canvas::starter(Kind::custom_block)) {
    library_ = std::make_shared<Library>(Library{"project", *runtime_.realm_of("project").value()});
    library_->custom_blocks[custom_type] = compile(custom_block);
    plan_ = compile(canvas);
  }

  // One stay in memory. Gives its report.
  Json stay(World& world) {
    current_world = &world;
    RunOrder order{
        .id = "run",
        .start = {
            {"input", 1}, {"trigger", Json::object()}, {"events", Json::array({Json::object()})}}};
    if (!world.journal.empty()) order.batches.push_back(pack(world.journal));
    DurableRun run(runtime_,
                   {.library = library_, .plan = plan_, .timeout = std::chrono::minutes(1)},
                   std::move(order));
    Json report = run_to_end(loop_, run.carry_out());
    store(text_member(report, "batch"));
    return report;
  }

  // Approves each gate once the run waits for it.
  Json run_through(World& world) {
    while (true) {
      Json report = stay(world);
      if (report.at("status") != "waiting") return report;
      world.approved = world.asked;
    }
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

  Task<Result<Json>> answer(std::string type, Json body) {
    co_await yield(loop_);
    if (type == question::journal) {
      store(text_member(body, "batch"));
      co_return Json();
    }
    const std::string& step = *current_world->asked.insert(text_member(body, "step")).first;
    co_return Json{{"id", step},
                   {"status", current_world->approved.contains(step) ? "approved" : "pending"}};
  }

  EventLoop loop_;
  Pulse pulse_;
  ScriptCompiler compiler_;
  Runtime runtime_;
  std::shared_ptr<Library> library_;
  std::shared_ptr<const Plan> plan_;
};

}  // namespace easel
