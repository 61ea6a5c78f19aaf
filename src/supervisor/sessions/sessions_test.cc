#include "supervisor/sessions/sessions.h"

#include <gmock/gmock.h>

#include <future>

#include "supervisor/sessions/session_test.h"

namespace easel {
namespace {

class SessionsTest : public testing::Test {
 protected:
  std::size_t count_projects() {
    return run_to_end(loop_, sessions_.read([](Session& session) {
             return session.store().projects.all().size();
           }))
        .value();
  }

  TestStore store_;
  EventLoop loop_;
  Sessions sessions_{loop_, store_.open(), store_.shared};
};

TEST_F(SessionsTest, AFailureTakesBackAJobsWritesAndItsCallbacks) {
  bool was_called = false;
  const Result<> result = run_to_end(loop_, sessions_.edit([&](Session& session) -> Result<> {
    session.store().projects.create({.name = "dropped"});
    session.afterwards([&] { was_called = true; });
    return invalid("no");
  }));
  EXPECT_EQ(result.error().code, ErrorCode::invalid);
  EXPECT_FALSE(was_called);
  EXPECT_EQ(count_projects(), 1);
}

TEST_F(SessionsTest, AFaultOfTheStoreIsAResult) {
  const Result<> result = run_to_end(loop_, sessions_.write([](Session& session) {
    session.store().database().query("SELECT * FROM missing");
  }));
  EXPECT_EQ(result.error().code, ErrorCode::failed);
  EXPECT_EQ(count_projects(), 1);
}

TEST_F(SessionsTest, ASlowEditHoldsUpNeitherTheLoopNorReadsNorWrites) {
  std::promise<void> has_read;
  std::promise<void> may_go_on;
  Event ended(loop_);
  Started<Result<>> edit(sessions_.edit([&](Session& session) {
    session.store().projects.all();
    has_read.set_value();
    may_go_on.get_future().wait();
    session.store().projects.create({.name = "edited"});
  }),
                         ended);
  has_read.get_future().wait();

  EXPECT_TRUE(run_to_end(loop_, sessions_.write([](Session& session) {
    session.store().projects.create({.name = "written"});
  })));
  EXPECT_EQ(count_projects(), 2);

  may_go_on.set_value();
  run_until(loop_, ended);
  EXPECT_TRUE(edit.take().value());
  EXPECT_EQ(count_projects(), 3);
}

}  // namespace
}  // namespace easel
