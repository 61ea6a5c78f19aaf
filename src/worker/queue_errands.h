#pragma once

// What a queue trigger has a worker do at its broker. Each errand has {integration, source,
// action}:
//   check                             that the source can be reached
//   prepare                           makes the consumer group
//   fetch {count, waitMs, isFirst}    gives [{id, receipt, text, meta}]
//   settle {messages, error?}         acknowledges them; with an error, as dead letters
//   release {messages, endsFetch?}    lets them come again, and those of a fetch under way
//   lag                               gives how many messages the group has not had

#include <map>
#include <memory>
#include <string>

#include "connectors/queue/message_queue.h"

namespace easel {

// Carries them out, and keeps the connections from one errand to the next.
class QueueErrands {
 public:
  explicit QueueErrands(EventLoop& loop) : loop_(loop) {}

  // Fails as `not_found` if the source does not exist.
  Task<Result<Json>> run(Json errand);

 private:
  // One for each source, since a fetch keeps a connection busy.
  struct Reader {
    std::unique_ptr<Connector> connector;
    int fetches_ended = 0;
  };

  EventLoop& loop_;
  std::map<std::string, std::shared_ptr<Reader>> readers_;
};

}  // namespace easel
