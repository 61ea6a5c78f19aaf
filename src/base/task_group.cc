#include "base/task_group.h"

#include <exception>
#include <utility>

#include "base/log.h"

namespace easel {

// The promise of adopt(). It is a link in the group's list for as long as its frame lives.
struct TaskGroup::Member {
  Member(TaskGroup& owner, Task<>&) : group(owner), next(std::exchange(owner.first_, this)) {
    if (next != nullptr) next->previous = this;
    ++group.size_;
  }
  ~Member() {
    (previous != nullptr ? previous->next : group.first_) = next;
    if (next != nullptr) next->previous = previous;
    --group.size_;
  }

  Adopted get_return_object();
  std::suspend_never initial_suspend() noexcept { return {}; }
  std::suspend_never final_suspend() noexcept { return {}; }
  void return_void() {}
  void unhandled_exception() { std::terminate(); }

  TaskGroup& group;
  Member* next;
  Member* previous = nullptr;
};

struct TaskGroup::Adopted {
  using promise_type = Member;
};

TaskGroup::Adopted TaskGroup::Member::get_return_object() { return {}; }

TaskGroup::Adopted TaskGroup::adopt(Task<> task) {
  try {
    co_await Task<>(std::move(task));
  } catch (const std::exception& error) {
    if (on_exception) {
      on_exception(std::current_exception());
    } else {
      log::error("A background task failed: {}", error.what());
    }
  }
  if (size_ == 1 && on_empty) on_empty();
}

void TaskGroup::spawn(Task<> task) { adopt(std::move(task)); }

void TaskGroup::cancel() {
  while (first_ != nullptr) std::coroutine_handle<Member>::from_promise(*first_).destroy();
}

}  // namespace easel
