#pragma once

#include <cstddef>
#include <exception>
#include <functional>

#include "base/task.h"

namespace easel {

// Owns tasks that run beside their starter, on one thread. A task leaves the group when it ends;
// those still there are cancelled with the group. A task must not destroy its own group.
class TaskGroup {
 public:
  TaskGroup() = default;
  TaskGroup(const TaskGroup&) = delete;
  TaskGroup& operator=(const TaskGroup&) = delete;
  ~TaskGroup() { cancel(); }

  // Runs `task` up to its first wait.
  void spawn(Task<> task);
  void cancel();
  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }

  // Called each time the last task has ended by itself.
  std::function<void()> on_empty;
  // Gets what a task has thrown. A group whose owner waits for its tasks needs this, and for any
  // other the exception goes to the log.
  std::function<void(std::exception_ptr)> on_exception;

 private:
  struct Member;
  struct Adopted;
  Adopted adopt(Task<> task);

  Member* first_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace easel
