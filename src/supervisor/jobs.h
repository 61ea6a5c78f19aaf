#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "base/limits.h"
#include "base/result.h"
#include "net/waiting.h"

namespace easel {

// Work that goes on after its tool call has been answered, such as a long test run. None outlives
// the process, so what the store shows as under way and is not here has been interrupted.
class Jobs {
 public:
  explicit Jobs(EventLoop& loop) : loop_(loop) {}

  Result<> check_room() const;
  void start(std::string id, Task<> work);
  bool is_running(const std::string& id) const { return waiters_.contains(id); }
  // Ends with the job, or else after `patience`.
  Task<> wait_for(std::string id, Clock::duration patience);

 private:
  Task<> carry_out(std::string id, Task<> work);

  EventLoop& loop_;
  std::map<std::string, std::vector<std::shared_ptr<Event>>> waiters_;
  TaskGroup tasks_;
};

}  // namespace easel
