#pragma once

#include <string>

#include "supervisor/cluster/work_queue.h"
#include "supervisor/runs/committer.h"
#include "supervisor/sessions/sessions.h"

namespace easel {

// For as long as it lives, it sees to it that the work queue holds a message for each run that the
// store has as queued or running. Only the leader has one.
class Outbox {
 public:
  Outbox(EventLoop& loop, Sessions& sessions, Committer& committer, WorkQueue& queue);

 private:
  Task<> watch();
  Task<Result<>> check_for_losses();
  Task<Result<>> publish_the_rest();

  EventLoop& loop_;
  Sessions& sessions_;
  Committer& committer_;
  WorkQueue& queue_;
  std::string stamp_;
  TaskGroup watching_;
};

}  // namespace easel
