#pragma once

#include <map>
#include <memory>
#include <string>

#include "protocol/queues.h"
#include "runtime/engine/runtime.h"

namespace easel {

// Answers the messages of protocol/queues.h, and keeps the connections from one to the next. The
// project's secrets are masked in a failure.
class QueueRequests {
 public:
  explicit QueueRequests(Runtime& runtime) : runtime_(runtime) {}

  Task<Result<>> handle(CheckQueue request);
  Task<Result<>> handle(PrepareQueue request);
  Task<Result<std::vector<QueueMessage>>> handle(FetchMessages request);
  Task<Result<>> handle(AcknowledgeMessages request);
  Task<Result<>> handle(ReleaseMessages request);
  Task<Result<SendDeadLetters::Reply>> handle(SendDeadLetters request);
  Task<Result<>> handle(ResendDeadLetter request);
  Task<Result<Lag>> handle(MeasureLag request);

 private:
  struct Reader;

  template <class Request>
  Task<Result<typename Request::Reply>> perform(Request request);
  Result<std::shared_ptr<Reader>> reader_of(const QueueAddress& address);

  Runtime& runtime_;
  // One for each source, since a fetch keeps a connection busy.
  std::map<std::string, std::shared_ptr<Reader>> readers_;
};

}  // namespace easel
