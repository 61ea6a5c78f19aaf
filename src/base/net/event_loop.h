#pragma once

#include <coroutine>
#include <functional>
#include <initializer_list>
#include <memory>

#include "base/clock.h"

namespace easel {

using Callback = std::function<void()>;

// Runs callbacks one after another, in the order in which they were posted.
class Executor {
 public:
  virtual ~Executor() = default;
  virtual void post(Callback callback) = 0;
};

// Each process has one. Everything in this folder is used on its thread. It must outlive the
// timers and watches made with it.
class EventLoop final : public Executor {
 public:
  EventLoop();
  ~EventLoop() override;

  // Runs until stop().
  void run();
  void stop();
  // The one function that any thread may call.
  void post(Callback callback) override;
  // Calls `callback` each time one of the signals arrives.
  void on_signals(std::initializer_list<int> signals, Callback callback);

 private:
  friend class Timer;
  friend class Watch;
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

// Never fires once it is cancelled, set again or destroyed. Its callback may destroy it.
class Timer {
 public:
  explicit Timer(EventLoop& loop);
  ~Timer();

  void at(Instant time, Callback callback);
  void after(Clock::duration delay, Callback callback) {
    at(Clock::now() + delay, std::move(callback));
  }
  void cancel();
  bool is_set() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// Waits until a descriptor, which it does not own, is ready. Each wait fires once, and never after
// the Watch is destroyed, which must happen before the descriptor closes.
class Watch {
 public:
  enum class For { reading, writing };

  Watch(EventLoop& loop, int descriptor);
  ~Watch();

  // Replaces an earlier callback for the same direction. An empty one ends the wait.
  void when(For direction, Callback callback);

  // The Watch and the waiting coroutine may be destroyed in either order.
  auto until(For direction) {
    struct Awaiter : std::suspend_always {
      void await_suspend(std::coroutine_handle<> coroutine) {
        waiter = std::make_shared<std::coroutine_handle<>>(coroutine);
        watch.when(direction, [known = std::weak_ptr(waiter)] {
          if (const auto alive = known.lock()) alive->resume();
        });
      }
      Watch& watch;
      For direction;
      std::shared_ptr<std::coroutine_handle<>> waiter;
    };
    return Awaiter{{}, *this, direction};
  }

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace easel
