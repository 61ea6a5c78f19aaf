#pragma once

#include "base/environment.h"
#include "base/net/event_loop.h"
#include "supervisor/store/store.h"

namespace easel {

// Writes the failures that workers report into the system log, many in one commit.
class FailureLog {
 public:
  FailureLog(EventLoop& loop, Store& store) : store_(store), timer_(loop) {}

  // `failure` is the body of message::failure.
  void add(Environment environment, const Json& failure);
  void flush();

 private:
  Store& store_;
  Timer timer_;
  std::vector<SystemLog> queued_;
};

}  // namespace easel
