#pragma once

#include "base/net/event_loop.h"
#include "base/task.h"
#include "protocol/integrations.h"

namespace easel {

// Answers the messages of protocol/integrations.h.
class IntegrationRequests {
 public:
  explicit IntegrationRequests(EventLoop& loop) : loop_(loop) {}

  Task<Result<>> handle(TestConnection request);
  Task<Result<Json>> handle(DescribeSchema request);
  Task<Result<Json>> handle(ReadTable request);
  Task<Result<NameReport>> handle(CheckNames request);
  Task<Result<KeyEntry>> handle(ReadKey request);
  Task<Result<std::set<std::string>>> handle(ListAppliedMigrations request);
  Task<Result<>> handle(Migrate request);

 private:
  EventLoop& loop_;
};

}  // namespace easel
