#include <random>
#include <set>

#include "worker/random_canvases_test.h"

namespace easel {
namespace {

constexpr int generations_max = 100;
constexpr std::size_t crashes_per_canvas_max = 150;

PassStart last_pass(const World& world) {
  PassStart last{"run"};
  for (const Entry& entry : world.journal) {
    if (const auto* pass = std::get_if<PassStart>(&entry)) last = *pass;
  }
  return last;
}

bool is_answered(const World& world, const Arrival& arrival) {
  bool is_in_its_pass = true;
  for (const Entry& entry : std::span(world.journal).subspan(arrival.intent)) {
    is_in_its_pass = is_in_its_pass && !std::holds_alternative<PassStart>(entry);
    const auto* end = std::get_if<CallEnd>(&entry);
    const auto* settlement = std::get_if<Settlement>(&entry);
    if (end != nullptr && is_in_its_pass && end->call == arrival.call.call) return true;
    if (settlement != nullptr && settlement->call == arrival.call) return true;
  }
  return false;
}

// A write whose intent is on disk, and whose answer is not, may or may not have arrived. Those
// before `known` are from an earlier crash, and stay as they were.
World crash_after(const World& whole, std::size_t entries, std::size_t known,
                  std::mt19937& random) {
  World world{whole.journal};
  world.journal.resize(entries);
  for (const Arrival& arrival : whole.arrivals) {
    if (arrival.intent >= entries) continue;
    if (arrival.intent < known || is_answered(world, arrival) || random() % 2 == 0)
      world.arrivals.push_back(arrival);
  }
  return world;
}

// As a person would, who looks at the other side. True if the run needs a new attempt.
bool settle(World& world, const std::vector<Doubt>& doubts) {
  for (const Doubt& doubt : doubts) {
    bool is_done = false;
    for (const Arrival& arrival : world.arrivals) {
      if (arrival.call != doubt.call) continue;
      EXPECT_EQ(arrival.key, "") << "A write with a key is in doubt";
      EXPECT_EQ(arrival.body, doubt.request);
      is_done = is_done || arrival.has_effect;
    }
    world.journal.emplace_back(Settlement{doubt.call, is_done ? Outcome::done : Outcome::failed});
  }
  return !std::ranges::all_of(doubts, &Doubt::is_unanswered);
}

std::multiset<std::string> effects_of(const World& world, std::string Arrival::* part) {
  std::multiset<std::string> effects;
  for (const Arrival& arrival : world.arrivals) {
    if (arrival.has_effect) effects.insert(arrival.*part);
  }
  return effects;
}

class Recovery : public testing::TestWithParam<unsigned> {
 protected:
  // Each run that ends in doubt says so in the log.
  void SetUp() override { testing::internal::CaptureStderr(); }
  void TearDown() override { testing::internal::GetCapturedStderr(); }

  // --gtest_random_seed=N gives other canvases.
  static unsigned seed() { return GetParam() + (100 * GTEST_FLAG_GET(random_seed)); }

  void load(Kind kind, bool has_faults) {
    if (seed() % 2 == 0) simulation_.shorten_turns(std::chrono::microseconds(30));
    RandomCanvases canvases(seed(), has_faults);
    part_ = canvases.custom_block();
    canvas_ = kind == Kind::flow ? canvases.flow() : canvases.workflow();
    simulation_.load(canvas_, part_);
  }

  // It settles doubts and makes attempts, until the run succeeds or may not be tried again.
  RunReport finish(World& world, const std::function<void(PassStart&)>& before_attempt = {}) {
    PassStart pass = last_pass(world);
    while (true) {
      RunReport report = simulation_.run_through(world, pass);
      if (report.doubts.empty() && !report.may_retry) return report;
      if (!report.doubts.empty() && !settle(world, report.doubts)) continue;
      if (++pass.generation == generations_max) return report;
      if (before_attempt) before_attempt(pass);
    }
  }

  void run_uninterrupted() {
    const RunReport report = finish(whole_);
    ASSERT_EQ(report.status, RunReport::Status::succeeded) << report.error;
    counts_ = Json::parse(report.output).at("counts");
    expect_as_uninterrupted(whole_, report);
  }

  void expect_as_uninterrupted(const World& world, const RunReport& report) {
    ASSERT_EQ(report.status, RunReport::Status::succeeded) << report.error;
    const Json output = Json::parse(report.output);
    EXPECT_EQ(output.at("counts"), counts_);
    EXPECT_EQ(effects_of(world, &Arrival::block), effects_of(whole_, &Arrival::block));
    EXPECT_EQ(effects_of(world, &Arrival::body),
              output.at("sent").get<std::multiset<std::string>>());
  }

  // It crashes after each entry of a short journal, and after a sample of a long one's. Each run is
  // then crashed once more.
  void crash_everywhere(unsigned seed) {
    ASSERT_NO_FATAL_FAILURE(run_uninterrupted());
    std::mt19937 random(seed);
    const std::size_t size = whole_.journal.size();
    for (std::size_t entries = 0; entries <= size && !HasFailure(); ++entries) {
      if (random() % (size + 1) >= crashes_per_canvas_max) continue;
      SCOPED_TRACE(fmt::format("seed {}, crash after {} entries", seed, entries));
      World first = crash_after(whole_, entries, 0, random);
      expect_as_uninterrupted(first, finish(first));

      const std::size_t later = entries + (random() % (first.journal.size() - entries + 1));
      SCOPED_TRACE(fmt::format("and after {}", later));
      World second = crash_after(first, later, entries, random);
      expect_as_uninterrupted(second, finish(second));
    }
  }

  // Each failure is followed by a resume, after edits that change no script's meaning.
  void resume_after_edits() {
    ASSERT_NO_FATAL_FAILURE(run_uninterrupted());
    std::mt19937 random(seed());
    World world;
    const RunReport report = finish(world, [&](PassStart& pass) {
      pass.run_id = fmt::format("resume {}", pass.generation);
      for (Block& block : canvas_.blocks) {
        if (random() % 3 != 0) continue;
        for (const char* field : {"value", "body"}) {
          if (block.data.contains(field)) block.data[field] = text_member(block.data, field) + ";";
        }
      }
      simulation_.load(canvas_, part_);
    });
    expect_as_uninterrupted(world, report);
  }

  Simulation simulation_;
  Canvas canvas_;
  Canvas part_;
  World whole_;
  Json counts_;
};

TEST_P(Recovery, AWorkflowEndsAsItsUninterruptedRunDoes) {
  load(Kind::workflow, false);
  crash_everywhere(seed());
}

TEST_P(Recovery, AFlowEndsAsItsUninterruptedRunDoes) {
  load(Kind::flow, false);
  crash_everywhere(seed());
}

TEST_P(Recovery, AWorkflowsAttemptsMakeEachWriteOnce) {
  load(Kind::workflow, true);
  crash_everywhere(seed());
}

TEST_P(Recovery, AFlowsAttemptsMakeEachWriteOnce) {
  load(Kind::flow, true);
  crash_everywhere(seed());
}

TEST_P(Recovery, AWorkflowsResumesAfterEditsMakeEachWriteOnce) {
  load(Kind::workflow, true);
  resume_after_edits();
}

TEST_P(Recovery, AFlowsResumesAfterEditsMakeEachWriteOnce) {
  load(Kind::flow, true);
  resume_after_edits();
}

INSTANTIATE_TEST_SUITE_P(Seeds, Recovery, testing::Range(1U, 21U));

TEST_F(Recovery, AFinishedStepsWorkOutlastsTheStepThatMadeRoomForIt) {
  Canvas flow = Canvas::starter(Kind::flow);
  flow.add("jsrunner",
           {{"value",
             "results ||= {}; await new Promise((go) => setTimeout(go, 1)); results.slow = 1"}});
  flow.add("jsrunner", {{"value", "results ||= {}; results.quick = 1"}});
  flow.add("jsrunner", {{"value", "return {counts: Object.keys(results).sort(), sent: []}"}});
  flow.edges = {{"n1", Handle::source, "n3"}, {"n2", Handle::source, "n3"}};
  simulation_.load(flow);
  crash_everywhere(1);
  EXPECT_EQ(counts_, Json::array({"quick", "slow"}));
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
