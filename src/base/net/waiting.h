#pragma once

#include <coroutine>
#include <exception>
#include <list>
#include <memory>
#include <optional>
#include <utility>

#include "base/clock.h"
#include "base/net/event_loop.h"
#include "base/task.h"
#include "base/task_group.h"

namespace easel {

// Something that happens once, and that one coroutine waits for. The waiter is resumed by the
// executor and never inside set(), so it cannot destroy the caller of set() in mid-call.
class Event {
 public:
  explicit Event(Executor& executor) : executor_(executor) {}
  Event(const Event&) = delete;
  Event& operator=(const Event&) = delete;

  void set();
  bool is_set() const { return is_set_; }

  // Lives in the waiter's frame, so a waiter that is cancelled is never resumed.
  struct Awaiter {
    bool await_ready() const { return event.is_set_; }
    void await_suspend(std::coroutine_handle<> handle) {
      waiter = std::make_shared<std::coroutine_handle<>>(handle);
      event.waiter_ = waiter;
    }
    void await_resume() const {}

    Event& event;
    std::shared_ptr<std::coroutine_handle<>> waiter;
  };
  Awaiter operator co_await() { return {*this, nullptr}; }

 private:
  Executor& executor_;
  std::weak_ptr<std::coroutine_handle<>> waiter_;
  bool is_set_ = false;
};

// Lets a number of coroutines through at a time, in the order that they came. It must outlive its
// permits and its waiters.
class Semaphore {
 public:
  struct Release {
    void operator()(Semaphore* semaphore) const { semaphore->release(); }
  };
  using Permit = std::unique_ptr<Semaphore, Release>;

  Semaphore(EventLoop& loop, std::size_t permits) : loop_(loop), free_(permits) {}

  Task<Permit> acquire();
  bool is_taken() const { return free_ == 0; }

 private:
  struct Waiter;
  void release();

  EventLoop& loop_;
  std::size_t free_;
  std::list<Waiter*> waiters_;
};

Task<> sleep(EventLoop& loop, Clock::duration delay);
// Lets other work go first.
Task<> yield(EventLoop& loop);
// Waits until `event` is set. False if `deadline` came first.
Task<bool> wait_until(EventLoop& loop, Event& event, Instant deadline);

// The same for an answer from outside. Time in which other work held up the loop hardly counts,
// since an answer could neither be asked for nor read then.
Task<bool> wait_for_answer(EventLoop& loop, Event& event, Clock::duration timeout);

// Waits until the group has no task left. One coroutine at a time may.
Task<> until_empty(Executor& executor, TaskGroup& group);

// Tasks that run side by side for a coroutine that waits for them. If one throws, the wait ends and
// throws the same. Destroying this cancels those that are left.
class Parallel {
 public:
  explicit Parallel(Executor& executor);

  // Runs `task` up to its first wait.
  void spawn(Task<> task) { tasks_.spawn(std::move(task)); }
  Task<> until_all_end();
  // For an owner that does not need them all. One of the tasks sets `event`.
  Task<> until(Event& event);

 private:
  Executor& executor_;
  std::exception_ptr exception_;
  std::weak_ptr<Event> awaited_;
  TaskGroup tasks_;
};

// Runs a task beside its owner, and sets an event at its end. Destroying this cancels the task.
template <class T>
class Started {
 public:
  Started(Task<T> task, Event& ended) { running_.spawn(deliver(std::move(task), ended)); }

  // Nothing unless the task has ended.
  std::optional<T> take() {
    if (exception_) std::rethrow_exception(exception_);
    return std::move(result_);
  }

 private:
  Task<> deliver(Task<T> task, Event& ended) {
    try {
      result_.emplace(co_await task);
    } catch (...) {
      exception_ = std::current_exception();
    }
    ended.set();
  }

  std::optional<T> result_;
  std::exception_ptr exception_;
  TaskGroup running_;
};

// The task's result, or nothing if `deadline` came first; the task is then cancelled. A task that
// never waits sets no timer.
template <class T>
Task<std::optional<T>> with_deadline(EventLoop& loop, Instant deadline, Task<T> task) {
  Event ended(loop);
  Started<T> started(std::move(task), ended);
  if (!ended.is_set()) co_await wait_until(loop, ended, deadline);
  co_return started.take();
}

// The same, with the time counted as wait_for_answer() does.
template <class T>
Task<std::optional<T>> with_timeout(EventLoop& loop, Clock::duration timeout, Task<T> task) {
  Event ended(loop);
  Started<T> started(std::move(task), ended);
  if (!ended.is_set()) co_await wait_for_answer(loop, ended, timeout);
  co_return started.take();
}

// Runs the loop until the event is set.
void run_until(EventLoop& loop, Event& event);

// Runs the loop until the task has ended. For commands and tests, which have no loop running yet.
template <class T>
T run_to_end(EventLoop& loop, Task<T> task) {
  Event ended(loop);
  Started<T> started(std::move(task), ended);
  run_until(loop, ended);
  return started.take().value();
}

}  // namespace easel
