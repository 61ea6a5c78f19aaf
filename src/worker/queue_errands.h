#pragma once

// What a queue trigger has a worker do at its broker. Each errand has {integration, source,
// action}:
//   check                             that the source can be reached
//   prepare                           makes the consumer group
//   fetch {count, waitMs, isFirst}    gives [{id, receipt, text, meta}]
//   settle {messages, error?}         acknowledges them; with an error, as dead letters
//   lag                               gives how many messages the group has not had

#include <map>
#include <memory>
#include <string>

#include "connectors/queue/message_queue.h"

namespace easel {

//
class QueueErrands {
 public:
  explicit QueueErrands(EventLoop& loop) : loop_(loop) {}

  // Fails as `not_found` if the source does not exist.
  Task<Result<Json>> run(Json errand);

 private:
  EventLoop& loop_;
  // One for each source, since a fetch keeps a connection busy.
  std::map<std::string, std::shared_ptr<Connector>> connectors_;
};

}  // namespace easel
