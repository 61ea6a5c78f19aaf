#include "base/net/event_loop.h"

#include <gtest/gtest.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <memory>
#include <string>
#include <thread>

#include "base/files.h"
#include "base/task_group.h"

namespace easel {
namespace {

struct SocketPair {
  SocketPair() {
    std::array<int, 2> ends{};
    EXPECT_EQ(socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()), 0);
    ours = Descriptor(ends[0]);
    theirs = Descriptor(ends[1]);
  }

  void send() const { EXPECT_EQ(write(theirs.get(), "x", 1), 1); }

  Descriptor ours;
  Descriptor theirs;
};

// Long enough for whatever is ready to be delivered, with no clock involved.
void run_some_turns(EventLoop& loop) {
  Timer timer(loop);
  int turns_left = 4;
  Callback next = [&] { --turns_left == 0 ? loop.stop() : timer.after({}, next); };
  timer.after({}, next);
  loop.run();
}

TEST(EventLoop, TimersFireByTimeAndThenInTheOrderTheyWereSet) {
  EventLoop loop;
  Timer late(loop), first(loop), second(loop), cancelled(loop);
  const Instant past = Clock::now() - Milliseconds(10);
  std::string order;
  late.at(past, [&] { order += "replaced "; });
  late.at(past + Milliseconds(1), [&] { order += "late"; });
  first.at(past, [&] {
    order += "first ";
    cancelled.cancel();
  });
  cancelled.at(past, [&] { order += "cancelled "; });
  second.at(past, [&] { order += "second "; });
  run_some_turns(loop);
  EXPECT_EQ(order, "first second late");
  EXPECT_FALSE(late.is_set());
}

// A durable run that looked idle between two such posts would wait for the wrong thing.
TEST(EventLoop, ATimerWaitsForWhatWasPostedAndForWhatThatPosts) {
  EventLoop loop;
  const SocketPair sockets;
  std::string order;
  const auto post_twice = [&] { loop.post([&] { loop.post([&] { order += "posted "; }); }); };
  Watch watch(loop, sockets.ours.get());
  watch.when(Watch::For::writing, post_twice);
  Timer first(loop), second(loop);
  first.after({}, [&] {
    order += "first ";
    post_twice();
  });
  second.after({}, [&] { order += "second"; });
  run_some_turns(loop);
  EXPECT_EQ(order, "posted first posted second");
}

TEST(EventLoop, PostsAndTimersThatNeverEndStarveNoDescriptor) {
  EventLoop loop;
  const SocketPair sockets;
  Timer timer(loop);
  Callback post_again = [&] { loop.post(post_again); };
  Callback fire_again = [&] {
    sockets.send();
    timer.after({}, fire_again);
  };
  post_again();
  timer.after({}, fire_again);
  bool is_read = false;
  Watch watch(loop, sockets.ours.get());
  watch.when(Watch::For::reading, [&] { is_read = true; });
  run_some_turns(loop);
  EXPECT_TRUE(is_read);
}

TEST(EventLoop, AWaitFiresOnceAndTheNextSeesWhatWasLeftUnread) {
  EventLoop loop;
  const SocketPair sockets;
  Watch watch(loop, sockets.ours.get());
  int count = 0;
  watch.when(Watch::For::reading, [&] { ++count; });
  run_some_turns(loop);
  EXPECT_EQ(count, 0);

  sockets.send();
  run_some_turns(loop);
  EXPECT_EQ(count, 1);

  watch.when(Watch::For::reading, [&] { ++count; });
  run_some_turns(loop);
  EXPECT_EQ(count, 2);
}

TEST(EventLoop, AWatchDestroyedInTheSameTurnDoesNotFire) {
  EventLoop loop;
  const std::array<SocketPair, 2> sockets;
  std::array<std::unique_ptr<Watch>, 2> watches;
  int count = 0;
  for (std::size_t i = 0; i < watches.size(); ++i) {
    sockets[i].send();
    watches[i] = std::make_unique<Watch>(loop, sockets[i].ours.get());
    for (const Watch::For direction : {Watch::For::reading, Watch::For::writing}) {
      watches[i]->when(direction, [&] {
        ++count;
        watches = {};
      });
    }
  }
  run_some_turns(loop);
  EXPECT_EQ(count, 1);
}

Task<> note_when_readable(Watch& watch, std::string& order, std::string name) {
  co_await watch.until(Watch::For::reading);
  order += name;
}

TEST(EventLoop, ACoroutineCancelledWhileItWaitsIsNotResumed) {
  EventLoop loop;
  const SocketPair first_sockets, second_sockets;
  Watch first(loop, first_sockets.ours.get()), second(loop, second_sockets.ours.get());
  std::string order;
  TaskGroup cancelled, kept;
  cancelled.spawn(note_when_readable(first, order, "cancelled"));
  cancelled.cancel();
  kept.spawn(note_when_readable(second, order, "kept"));
  first_sockets.send();
  run_some_turns(loop);
  EXPECT_EQ(order, "");
  second_sockets.send();
  run_some_turns(loop);
  EXPECT_EQ(order, "kept");
}

TEST(EventLoop, AnotherThreadAndASignalWakeIt) {
  EventLoop loop;
  bool is_signalled = false;
  loop.on_signals({SIGHUP}, [&] {
    is_signalled = true;
    loop.stop();
  });
  const std::jthread other([&] { loop.post([] { EXPECT_EQ(std::raise(SIGHUP), 0); }); });
  loop.run();
  EXPECT_TRUE(is_signalled);
}

}  // namespace
}  // namespace easel
