#pragma once

#include <deque>
#include <set>

#include "supervisor/triggers/settlement.h"

namespace easel {

// Turns a queue's messages into runs, and tells the broker how each run ended. A message is
// acknowledged only then, and one that comes again meanwhile starts nothing.
class QueueConsumer {
 public:
  QueueConsumer(QueueServices services, QueueLink link);

  const QueueLink& link() const { return link_; }
  // Releases the messages that are in no run yet, and those that a fetch under way still brings.
  void stop();

 private:
  using Messages = std::vector<QueueMessage>;

  Task<> consume();
  Task<Result<>> consume_once();
  Task<Result<>> fill_batch();
  Task<Result<Messages>> without_repeats(Messages messages);
  Messages next_batch() const;
  Milliseconds poll_wait() const;
  Task<> note_blocking_error(std::string reason);
  Task<> disable(std::string reason);

  QueueServices services_;
  QueueLink link_;
  const TriggerFields& fields_ = *link_.trigger.fields;
  bool is_prepared_ = false;
  std::optional<std::string> blocking_error_;  // as the store has it, once that is known
  std::deque<QueueMessage> taken_;             // from the broker, and in no run yet
  std::size_t taken_bytes_ = 0;
  std::set<std::string> taken_ids_;
  std::optional<Event> run_ended_;
  Events::Listener listener_;
  TaskGroup consuming_;
};

}  // namespace easel
