#pragma once

#include <vector>

#include "protocol/to_supervisor.h"
#include "supervisor/sessions/sessions.h"

namespace easel {

// Writes the failures that workers report into the system log, many in one commit.
class FailureLog {
 public:
  FailureLog(EventLoop& loop, Sessions& sessions) : sessions_(sessions), timer_(loop) {}

  void add(Environment environment, const ReportFailure& failure);
  // Ends once all that was added is in the store, or has been lost to a fault of the store.
  Task<> until_stored();

 private:
  void flush();
  Task<> write(std::vector<SystemLog> batch);

  Sessions& sessions_;
  Timer timer_;
  std::vector<SystemLog> queued_;
  std::size_t unstored_ = 0;  // with those that are being written
  TaskGroup writing_;
};

}  // namespace easel
