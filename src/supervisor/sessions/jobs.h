#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "base/limits.h"
#include "base/result.h"
#include "base/net/waiting.h"
#include "supervisor/store/database.h"

namespace easel {

// Work that goes on after its tool call has been answered, such as a long test run. None outlives
// its process, so what the store shows as under way and no node is running has been interrupted.
class Jobs {
 public:
  Jobs(EventLoop& loop, Database& database) : loop_(loop), database_(database) {}

  Result<> check_room() const;
  void start(std::string id, Task<> work);
  bool is_running(const std::string& id) const;
  // Ends with a job of this node's, or else after `patience`.
  Task<> wait_for(std::string id, Clock::duration patience);

 private:
  Task<> carry_out(std::string id, Task<> work);

  EventLoop& loop_;
  Database& database_;
  std::map<std::string, std::vector<std::shared_ptr<Event>>> waiters_;
  TaskGroup tasks_;
};

}  // namespace easel
