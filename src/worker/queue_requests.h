#pragma once

// What a queue trigger has a worker do at its broker. Each errand has {integration, source,
// action}:
//   check                             that the source can be reached
//   prepare                           makes the consumer group
//   fetch {count, waitMs, isFirst}    gives messages as model/queues/delivery_json.h has them
//   settle {messages}                 acknowledges them
//   dead_letter {messages, error}     gives for each the receipt of its copy at the broker, or null
//   resend {message, copy}            sends a dead letter to its source, and removes that copy
//   release {messages, delayMs?, endsFetch?}
//                                     lets them come again, and those of a fetch under way
//   lag                               gives how many messages the group has not had, or null

#include <map>
#include <memory>
#include <string>

#include "runtime/connectors/queue/message_queue.h"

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
