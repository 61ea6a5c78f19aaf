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

// A write as the other side got it.
struct Arrival {
  CallId call;
  std::size_t intent = 0;  // its place in the journal
  std::string block;
  std::string body;
  std::string key;  // by which a repeat is known, or ""
  bool has_effect = true;
};

// What outlasts a crash.
struct World {
  std::vector<Entry> journal;  // of all generations
  std::vector<Arrival> arrivals;
  std::set<std::string> asked;  // gates, by step
  std::set<std::string> approved;
};

// A worker, with this in the place of the supervisor and its store. Its canvases may also hold
// `effect`, a block that writes its `body` to the World. With `fault`, that block's first write is
// "refused", or its reply is "lost". With `keyed`, it sends an idempotency key.
class Simulation {
 public:
  Simulation()
      : runtime_(
            loop_, {}, heartbeat_, [](easel::Run&, const Error&) {},
            [this](std::string message) { return answer(std::move(message)); }),
        scheduler_(runtime_) {}

  void load(const Canvas& canvas,
            const Canvas& custom_block = Canvas::starter(Kind::custom_block)) {
    library_ = std::make_shared<Library>(Library{"project", *runtime_.realm_of("project").value()});
    library_->custom_blocks[custom_type] = compile(custom_block);
    plan_ = compile(canvas);
  }

  // Where turns end then depends on the machine, as it does in earnest.
  void shorten_turns(std::chrono::microseconds length) { scheduler_.turn_length = length; }

  // Runs it until it ends or leaves memory.
  RunReport execute(World& world, const PassStart& pass = {"run"}) {
    current_world = &world;
    DurableRun run(runtime_, scheduler_,
                   {.library = library_, .plan = plan_, .timeout = std::chrono::minutes(1)},
                   {.id = pass.run_id, .generation = pass.generation});
    RunContent content{{.input = 1, .events = {Json::object()}, .origin_id = "run"},
                       generations_of(world, pass.generation)};
    RunReport report = run_to_end(loop_, run.execute(std::move(content)));
    store(report.batch);
    return report;
  }

  // Approves each gate once the run waits for it.
  RunReport run_through(World& world, const PassStart& pass = {"run"}) {
    while (true) {
      RunReport report = execute(world, pass);
      if (report.status != RunReport::Status::waiting) return report;
      world.approved = world.asked;
    }
  }

  void handle(const AppendJournal& message) { store(message.batch); }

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

  struct Effect {
    Expr body;
    std::string fault;
    bool is_keyed = false;
  };

  static Task<Result<std::string>> arrive(EventLoop& loop, Arrival arrival, std::string fault) {
    World& world = *current_world;
    std::uint32_t passes = 0;
    for (std::size_t place = 0; place < world.journal.size(); ++place) {
      passes += std::holds_alternative<PassStart>(world.journal[place]) ? 1 : 0;
      const auto* intent = std::get_if<WriteIntent>(&world.journal[place]);
      if (intent == nullptr || intent->call != arrival.call.call) continue;
      arrival.call.pass = passes - 1;
      arrival.intent = place;
    }
    EXPECT_TRUE(arrival.intent > 0 && arrival.call.pass + 1 == passes)
        << "The intent of " << arrival.block << " is not on disk";

    if (std::ranges::count(world.arrivals, arrival.block, &Arrival::block) > 0) fault.clear();
    const bool is_a_repeat =
        !arrival.key.empty() && std::ranges::any_of(world.arrivals, [&](const Arrival& earlier) {
          return earlier.has_effect && earlier.key == arrival.key;
        });
    arrival.has_effect = fault != "refused" && !is_a_repeat;
    world.arrivals.push_back(arrival);

    co_await yield(loop);
    if (fault.empty()) co_return "made";
    Error error = fail("The write was {}", fault).error();
    error.may_have_happened = fault == "lost";
    co_return Failure(std::move(error));
  }

  static Task<Result<Next>> make_effect(const Step& step, const Effect& effect) {
    Arrival arrival{.block = step.frame.plan.id + step.node.key,
                    .body = CO_TRY(co_await step.text(effect.body))};
    arrival.call.call = step.journal()->next_call();
    CallRequest call{
        .kind = CallKind::write, .request = arrival.body, .has_idempotency_key = effect.is_keyed};
    // Each try of a `retry` block is to count here.
    if (effect.is_keyed) call.key = step.run.idempotency_key(step.record, &step) + step.path();
    Work work = [&loop = step.run.loop(), arrival, &effect](OpenCall& open) mutable {
      arrival.key = open.key();
      return to_answer(arrive(loop, arrival, effect.fault));
    };
    CO_TRY(co_await from_answer<std::string>(
        step.journal()->call(step.record, std::move(call), std::move(work))));
    co_return Next::source(step.input);
  }

  static const BlockType* find_type(std::string_view type) {
    static const BlockType effect =
        define_block<Effect>({.type = "effect"},
                             {{&Effect::body, optional("body", schema::text().or_js())},
                              {&Effect::fault, optional("fault", schema::text())},
                              {&Effect::is_keyed, optional("keyed", schema::boolean())}},
                             make_effect);
    return type == "effect" ? &effect : find_block_type(type);
  }

  std::shared_ptr<const Plan> compile(const Canvas& canvas) {
    Catalog catalog = built_in_catalog();
    const BlockSpec& effect = *find_type("effect");
    catalog.add_custom(effect);
    catalog.add_custom({.type = custom_type});
    const Validation validation = validate(
        canvas, {canvas.kind, catalog, std::bind_front(&ScriptCompiler::compile, &compiler_)});
    EXPECT_THAT(validation.issues.error_messages(), testing::IsEmpty());
    return build_plan({.kind = canvas.kind,
                       .id = std::string(name_of(canvas.kind)),
                       .clips = true,
                       .parallelism = 3},
                      canvas, validation.scripts, find_type)
        .value();
  }

  static std::vector<Batches> generations_of(const World& world, std::int64_t last) {
    std::vector<Packer> packers(last + 1);
    std::int64_t generation = 0;
    for (const Entry& entry : world.journal) {
      if (const auto* pass = std::get_if<PassStart>(&entry)) generation = pass->generation;
      packers.at(generation).put(entry);
    }
    std::vector<Batches> generations;
    generations.reserve(packers.size());
    for (Packer& packer : packers)
      generations.push_back(packer.size() == 0 ? Batches() : Batches{take_for_storing(packer)});
    return generations;
  }

  static void store(const JournalBatch& batch) {
    if (batch.entries.empty()) return;
    const Batches stored{batch.entries};
    EntryReader reader({&stored, 1});
    while (std::optional<Entry> entry = reader.next())
      current_world->journal.push_back(std::move(*entry));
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
  RunScheduler scheduler_;
  std::shared_ptr<Library> library_;
  std::shared_ptr<const Plan> plan_;
};

}  // namespace easel
