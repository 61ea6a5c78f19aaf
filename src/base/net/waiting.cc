#include "base/net/waiting.h"

namespace easel {
namespace {

Task<> stop_at(EventLoop& loop, Event& event) {
  co_await event;
  loop.stop();
}

}  // namespace

void Event::set() {
  if (is_set_) return;
  is_set_ = true;
  if (waiter_.expired()) return;
  executor_.post([waiter = waiter_] {
    if (const auto handle = waiter.lock()) handle->resume();
  });
}

// If it is cancelled, it leaves the queue, or passes on the permit that it was just given.
struct Semaphore::Waiter {
  explicit Waiter(Semaphore& owner)
      : semaphore(owner),
        granted(owner.loop_),
        place(owner.waiters_.insert(owner.waiters_.end(), this)) {}
  ~Waiter() {
    if (!granted.is_set()) semaphore.waiters_.erase(place);
  }

  Semaphore& semaphore;
  Event granted;
  std::list<Waiter*>::iterator place;
  Permit permit;
};

Task<Semaphore::Permit> Semaphore::acquire() {
  if (free_ > 0) {
    --free_;
    co_return Permit(this);
  }
  Waiter waiter(*this);
  co_await waiter.granted;
  co_return std::move(waiter.permit);
}

void Semaphore::release() {
  if (waiters_.empty()) {
    ++free_;
    return;
  }
  Waiter& next = *waiters_.front();
  waiters_.pop_front();
  next.permit.reset(this);
  next.granted.set();
}

Task<> sleep(EventLoop& loop, Clock::duration delay) {
  Event never(loop);
  co_await wait_until(loop, never, Clock::now() + delay);
}

// It uses a timer, because the loop polls its sockets before it fires one.
Task<> yield(EventLoop& loop) { return sleep(loop, Clock::duration::zero()); }

Task<bool> wait_until(EventLoop& loop, Event& event, Instant deadline) {
  bool in_time = true;
  Timer timer(loop);
  timer.at(deadline, [&] {
    in_time = event.is_set();
    event.set();
  });
  co_await event;
  co_return in_time;
}

Task<bool> wait_for_answer(EventLoop& loop, Event& event, Clock::duration timeout) {
  // The time is counted in slices, so that a stall of any length takes one slice.
  constexpr int slices = 8;
  int slices_left = slices;
  bool in_time = true;
  Timer timer(loop);
  Callback count_slice = [&] {
    --slices_left;
    if (slices_left > 0) return timer.after(timeout / slices, std::ref(count_slice));
    in_time = event.is_set();
    event.set();
  };
  timer.after(timeout / slices, std::ref(count_slice));
  co_await event;
  co_return in_time;
}

Task<> until_empty(Executor& executor, TaskGroup& group) {
  while (!group.empty()) {
    const auto emptied = std::make_shared<Event>(executor);
    group.on_empty = [emptied] { emptied->set(); };
    co_await *emptied;
  }
}

Parallel::Parallel(Executor& executor) : executor_(executor) {
  tasks_.on_exception = [this](const std::exception_ptr& exception) {
    if (!exception_) exception_ = exception;
    if (const auto event = awaited_.lock()) event->set();
  };
}

Task<> Parallel::until_all_end() {
  Event ended(executor_);
  tasks_.on_empty = [this] {
    if (const auto event = awaited_.lock()) event->set();
  };
  if (tasks_.empty()) ended.set();
  co_await until(ended);
}

Task<> Parallel::until(Event& event) {
  // This pointer owns nothing. It only lets `awaited_` tell whether this wait still goes on.
  const std::shared_ptr<Event> awaited(&event, [](Event*) {});
  awaited_ = awaited;
  if (!exception_) co_await event;
  if (exception_) std::rethrow_exception(exception_);
}

void run_until(EventLoop& loop, Event& event) {
  if (event.is_set()) return;
  TaskGroup waiting;
  waiting.spawn(stop_at(loop, event));
  loop.run();
}

}  // namespace easel
