#pragma once

#include <map>
#include <string>

#include "supervisor/sessions/named_lock.h"

namespace easel {

// Work that goes on after its tool call has been answered, such as a long test run. None outlives
// its process, so what the store shows as under way and no node is running has been interrupted.
class BackgroundJobs {
 public:
  BackgroundJobs(EventLoop& loop, NamedLocks& locks) : loop_(loop), locks_(locks) {}

  // The job counts as running for as long as the result lives. So reserve it before the store shows
  // it as under way.
  Task<Result<NamedLocks::Held>> reserve(std::string id);
  // Starts the work, and waits for its end or for `patience`, whichever comes first.
  Task<> start(NamedLocks::Held reservation, Task<> work, Clock::duration patience);
  static bool is_running(Store& store, const std::string& id);
  // For a job that the store shows as under way. It may need the edit lock, since a job stores its
  // end by an edit.
  static Result<bool> was_interrupted(Session& session, const std::string& id);

 private:
  Task<> run(NamedLocks::Held reservation, Task<> work, std::shared_ptr<Event> ended);

  EventLoop& loop_;
  NamedLocks& locks_;
  TaskGroup tasks_;
};

}  // namespace easel
