#include <map>
#include <random>
#include <set>

#include "worker/simulation_test.h"

namespace easel {
namespace {

// Canvases whose result does not depend on how their branches interleave, but does on each script's
// running exactly once, and on two names for one object staying so.
class RandomCanvases {
 public:
  explicit RandomCanvases(unsigned seed) : random_(seed) {}

  Canvas custom_block() {
    canvas_ = Canvas::starter(Kind::custom_block);
    link({"entrypoint_1"}, add_leaf(false));
    return canvas_;
  }

  Canvas workflow() {
    canvas_ = Canvas::starter(Kind::workflow);
    const Outlet start = follow({"entrypoint_1"}, "jsrunner", {{"value", setup}});
    follow(add_container(add_chain(start, 0, true), 1, true), "jsrunner", {{"value", summary}});
    return canvas_;
  }

  Canvas flow() {
    canvas_ = Canvas::starter(Kind::flow);
    std::vector<Outlet> outlets;
    const std::string first = canvas_.add("jsrunner", {{"value", setup}}).key;
    const std::string last = canvas_.add("jsrunner", {{"value", summary}}).key;
    for (int count = 4 + pick(6); count > 0; --count) {
      const std::string key =
          pick(5) == 0
              ? canvas_.add("if", {{"conditions", condition(pick(2) == 0 ? "true" : "false")}}).key
              : add_leaf(true);
      for (const Outlet& before : outlets) {
        if (pick(3) == 0) canvas_.edges.push_back({before.key, before.handle, key});
      }
      if (canvas_.edges.empty() || canvas_.edges.back().to != key) link({first}, key);
      canvas_.find(key)->position.y = pick(3);
      outlets.push_back({key, canvas_.find(key)->type == "if" ? Handle::success : Handle::source});
      canvas_.edges.push_back({key, outlets.back().handle, last});
    }
    return canvas_;
  }

 private:
  struct Outlet {
    std::string key;
    Handle handle = Handle::source;
  };

  static constexpr const char* setup = "counts = {}; list = []";
  static constexpr const char* summary =
      "return [Object.entries(counts).sort(), list.map(String).sort()]";

  int pick(int choices) { return static_cast<int>(random_() % choices); }

  static Json condition(const std::string& code) {
    return Json::array({{{"operator", "js"}, {"js", "return " + code}}});
  }

  // An expression that counts its own executions.
  std::string counter() {
    return fmt::format("(counts.c{0} = (counts.c{0} ?? 0) + 1)", ++counters_);
  }

  std::string add_leaf(bool may_call) {
    const auto script = [this](const std::string& code) {
      return canvas_.add("jsrunner", {{"value", code}}).key;
    };
    switch (pick(8)) {
      case 0:
        return script(fmt::format("{}; await new Promise((go) => setTimeout(go, 0)); return {}",
                                  counter(), counter()));
      case 1:
        return script("list.push(2n ** 70n, undefined); return list");
      case 2:
        return script(
            fmt::format("if (Array.isArray(input)) input.push('alias'); return {}", counter()));
      case 3:
        return canvas_.add("gate", Json::object()).key;
      case 4:
        if (may_call) return canvas_.add(Simulation::custom_type, Json::object()).key;
        [[fallthrough]];
      case 5:
        return script("return " + counter());
      default:
        return canvas_.add("effect", Json::object()).key;
    }
  }

  Outlet link(const Outlet& from, const std::string& key) {
    canvas_.edges.push_back({from.key, from.handle, key});
    return {key};
  }

  Outlet follow(const Outlet& from, const char* type, Json data) {
    return link(from, canvas_.add(type, std::move(data)).key);
  }

  Outlet add_chain(Outlet end, int depth, bool may_call) {
    for (int count = 1 + pick(2); count > 0; --count)
      end = depth > 0 && pick(2) == 0 ? add_container(end, depth - 1, may_call)
                                      : link(end, add_leaf(may_call));
    return end;
  }

  Outlet add_container(const Outlet& from, int depth, bool may_call) {
    const auto wrap = [&](const char* type, Json data) {
      Outlet block = follow(from, type, std::move(data));
      add_chain({block.key, Handle::executor}, depth, may_call);
      return block;
    };
    switch (pick(5)) {
      case 0:
        return wrap("forloop", {{"start", 0}, {"end", fmt::format("js: {}; return 2", counter())}});
      case 1:
        return wrap("foreachloop", {{"values", Json::array({"a", "b"})}});
      case 2:
        return wrap("while", {{"conditions", condition(counter() + " % 3 !== 0")}});
      case 3: {
        const std::string key = follow(from, "retry", {{"retryType", "none"}}).key;
        follow(add_chain({key, Handle::executor}, depth, may_call), "jsrunner",
               {{"value", fmt::format("if ({} % 2 === 1) throw new Error('odd')", counter())}});
        return {key, Handle::success};
      }
      default: {
        Outlet block = follow(from, "orchestrator", Json::object());
        for (int branches = 2 + pick(2); branches > 0; --branches)
          add_chain({block.key, Handle::orchestrate}, depth, may_call);
        return block;
      }
    }
  }

  std::mt19937 random_;
  Canvas canvas_;
  int counters_ = 0;
};

struct Crash {
  World world;
  bool is_between_intent_and_result = false;
};

// The worst case: each effect took place as soon as its intent was on disk.
Crash crash_after(const World& whole, std::size_t entries) {
  Crash crash{
      {{whole.journal.begin(), whole.journal.begin() + static_cast<std::ptrdiff_t>(entries)}}};
  std::map<std::uint32_t, std::string> paths;
  std::set<std::uint32_t> open;
  for (const Entry& entry : crash.world.journal) {
    if (entry.type == Entry::Type::start) paths[entry.step] = text_member(entry.facts, "path");
    if (entry.type == Entry::Type::end) open.erase(entry.step);
    if (entry.type != Entry::Type::intent) continue;
    open.insert(entry.step);
    crash.world.effects.insert(paths.at(entry.step));
  }
  crash.is_between_intent_and_result = !open.empty();
  return crash;
}

class Recovery : public testing::TestWithParam<unsigned> {
 protected:
  // Each run that ends in doubt says so in the log.
  void SetUp() override { testing::internal::CaptureStderr(); }
  void TearDown() override { testing::internal::GetCapturedStderr(); }

  void crash_everywhere(unsigned seed) {
    report_ = simulation_.run_through(whole_);
    ASSERT_EQ(report_.status, RunReport::Status::succeeded) << report_.error;
    std::mt19937 random(seed);
    for (std::size_t entries = 0; entries <= whole_.journal.size() && !HasFailure(); ++entries) {
      SCOPED_TRACE(fmt::format("seed {}, crash after {} entries", seed, entries));
      Crash first = crash_after(whole_, entries);
      recover(first);
      if (first.is_between_intent_and_result) continue;
      Crash second = crash_after(first.world,
                                 entries + (random() % (first.world.journal.size() - entries + 1)));
      recover(second);
    }
  }

  void recover(Crash& crash) {
    const RunReport report = simulation_.run_through(crash.world);
    for (const std::string& effect : crash.world.effects)
      EXPECT_EQ(crash.world.effects.count(effect), 1) << effect;
    if (crash.is_between_intent_and_result) {
      EXPECT_THAT(report.error, testing::HasSubstr("in doubt"));
      return;
    }
    EXPECT_EQ(report.output, report_.output) << report.error;
    EXPECT_EQ(crash.world.effects, whole_.effects);
  }

  Simulation simulation_;
  World whole_;
  RunReport report_;
};

TEST_P(Recovery, AWorkflowEndsAsItsUninterruptedRunDoes) {
  RandomCanvases canvases(GetParam());
  const Canvas part = canvases.custom_block();
  simulation_.load(canvases.workflow(), part);
  crash_everywhere(GetParam());
}

TEST_P(Recovery, AFlowEndsAsItsUninterruptedRunDoes) {
  RandomCanvases canvases(GetParam());
  const Canvas part = canvases.custom_block();
  simulation_.load(canvases.flow(), part);
  crash_everywhere(GetParam());
}

INSTANTIATE_TEST_SUITE_P(Seeds, Recovery, testing::Range(1U, 21U));

TEST_F(Recovery, AFinishedStepsWorkOutlastsTheStepThatMadeRoomForIt) {
  Canvas flow = Canvas::starter(Kind::flow);
  flow.add("jsrunner",
           {{"value",
             "results ||= {}; await new Promise((go) => setTimeout(go, 1)); results.slow = 1"}});
  flow.add("jsrunner", {{"value", "results ||= {}; results.quick = 1"}});
  flow.add("jsrunner", {{"value", "return Object.keys(results).sort()"}});
  flow.edges = {{"n1", Handle::source, "n3"}, {"n2", Handle::source, "n3"}};
  simulation_.load(flow);
  crash_everywhere(1);
  EXPECT_EQ(report_.output, R"(["quick","slow"])");
}

TEST(Wait, IsCappedInAFlowThatClips) {
  Canvas flow = Canvas::starter(Kind::flow);
  flow.add("wait", {{"seconds", 86'400}});
  Simulation simulation;
  simulation.load(flow);
  World world;
  const Timestamp before = wall_time();
  const Timestamp wake_at = simulation.execute(world).wake_at;
  EXPECT_GE(wake_at, before + std::chrono::seconds(600));
  EXPECT_LE(wake_at, wall_time() + std::chrono::seconds(600));
}

}  // namespace
}  // namespace easel
