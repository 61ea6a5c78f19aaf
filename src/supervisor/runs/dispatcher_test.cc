#include "supervisor/runs/dispatcher.h"

#include <gmock/gmock.h>

#include "supervisor/runs/run_service.h"
#include "supervisor/sessions/session_test.h"

namespace easel {
namespace {

using Status = RunRecord::Status;

// Answers each order with the next of its reports. A failure stands for a worker that died.
struct FakeWorkers : Workers {
  Task<Result<std::string>> call(Environment /*environment*/, Which /*which*/,
                                 std::string message) override {
    orders.push_back(CO_TRY(decode<RunOrder>(message.substr(1))));
    if (on_order) on_order(orders.back());
    const Result<RunReport> report = reports.at(orders.size() - 1);
    if (!report) co_return Failure(report.error());
    co_return encode(report);
  }

  void send(Environment /*environment*/, const std::string& /*message*/) override {}
  std::vector<PoolHealth> health() const override { return {}; }

  std::vector<Result<RunReport>> reports;
  std::vector<RunOrder> orders;
  std::function<void(const RunOrder&)> on_order;
};

class Dispatching : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_TRUE(run_to_end(loop_, runs_.start(RunService::Scope::everything)));
  }
  void TearDown() override { runs_.committer().stop(); }

  RunRecord run_to_its_end() {
    Event ended(loop_);
    RunRecord last;
    runs_.states().on_ended = [&](const RunRecord& run) {
      last = run;
      ended.set();
    };
    const Result<RunRecord> created =
        run_to_end(loop_, runs_.committer().commit([this](Session& session) {
          const SharedSnapshot snapshot =
              session.snapshots()
                  .of_unsaved(store_.project_id, "flow", {}, Canvas::starter(Kind::flow))
                  .value();
          return runs_.states().create({.project_id = store_.project_id}, *snapshot,
                                       RunStart::of("input", {"trigger", "internal"}));
        }));
    EXPECT_TRUE(created);
    run_until(loop_, ended);
    return last;
  }

  static RunReport success() { return {.status = RunReport::Status::succeeded, .output = "1"}; }

  TestStore store_;
  EventLoop loop_;
  Sessions sessions_{loop_, store_.open(), store_.shared};
  FakeWorkers workers_;
  RunService runs_{loop_, sessions_.open_another(), sessions_, store_.events, workers_};
};

TEST_F(Dispatching, HandsARunToAWorkerOnceAndStoresItsEnd) {
  workers_.reports = {success()};
  EXPECT_EQ(run_to_its_end().status, Status::succeeded);
  ASSERT_EQ(workers_.orders.size(), 1);
  EXPECT_EQ(workers_.orders.front().content->start.input, "input");
}

TEST_F(Dispatching, HandsItOutAgainIfItsWorkerDies) {
  workers_.reports = {fail("killed"), success()};
  const RunRecord run = run_to_its_end();
  EXPECT_EQ(run.status, Status::succeeded);
  EXPECT_EQ(run.attempt, 1);
  EXPECT_EQ(workers_.orders.size(), 2);
}

TEST_F(Dispatching, FailsARunThatKeepsBringingItsWorkerDown) {
  workers_.reports.assign(limits::run_crashes_max, fail("killed"));
  workers_.on_order = [this](const RunOrder& order) { runs_.dispatcher().blame(order.id); };
  const RunRecord run = run_to_its_end();
  EXPECT_EQ(run.status, Status::failed);
  EXPECT_THAT(run.error, testing::HasSubstr("run_crashes_max"));
}

TEST_F(Dispatching, TakesNoJournalFromAWorkerWhoseLeaseHasEnded) {
  workers_.reports = {success()};
  const RunRecord run = run_to_its_end();
  const Result<> appended =
      run_to_end(loop_, runs_.dispatcher().append_journal({run.id, {"late"}}));
  EXPECT_EQ(appended.error().code, ErrorCode::conflict);
}

}  // namespace
}  // namespace easel
