#include "base/net/waiting.h"

#include <gmock/gmock.h>

#include <stdexcept>

namespace easel {
namespace {

Task<> throw_later(EventLoop& loop) {
  co_await yield(loop);
  throw std::runtime_error("thrown");
}

Task<bool> wait_for_both(EventLoop& loop) {
  Parallel tasks(loop);
  tasks.spawn(sleep(loop, std::chrono::hours(1)));
  tasks.spawn(throw_later(loop));
  co_await tasks.until_all_end();
  co_return true;
}

TEST(Parallel, GivesATasksExceptionToItsWaiterAtOnce) {
  EventLoop loop;
  EXPECT_THROW(run_to_end(loop, wait_for_both(loop)), std::runtime_error);
}

Task<bool> wait_for_group(EventLoop& loop) {
  TaskGroup tasks;
  tasks.spawn(throw_later(loop));
  co_await until_empty(loop, tasks);
  co_return true;
}

TEST(TaskGroup, LogsAnExceptionThatNobodyTakes) {
  EventLoop loop;
  testing::internal::CaptureStderr();
  run_to_end(loop, wait_for_group(loop));
  EXPECT_THAT(testing::internal::GetCapturedStderr(), testing::HasSubstr("thrown"));
}

}  // namespace
}  // namespace easel
