#pragma once

#include "base/environment.h"
#include "model/integrations/queue_message.h"
#include "supervisor/store/table.h"

namespace easel {

// A queue's message whose run has failed.
struct DeadLetter {
  std::string id;
  std::string trigger_id;
  Environment environment;
  std::string run_id;
  std::int64_t position = 0;  // in its batch
  Timestamp failed_at;
  std::optional<DeadLetterCopy> copy;
  QueueMessage message;
  std::string error;
};

class DeadLetters : public SealedTable {
 public:
  using SealedTable::SealedTable;

  void save(const DeadLetter& letter);
  void remove(const std::string& id);
  void remove_of_run(const std::string& run_id);
  // Makes them another run's, which has taken over the first one's work.
  void hand_over(const std::string& run_id, const std::string& next_run_id);
  std::optional<DeadLetter> find(const std::string& id);
  std::vector<DeadLetter> of_run(const std::string& run_id);

  // The oldest first.
  std::vector<std::string> ids(const std::string& trigger_id, Environment environment,
                               std::size_t count);
  std::int64_t count(const std::string& trigger_id, Environment environment);
  // Counts the letters of which no broker has a copy, in both environments.
  std::int64_t count_sole(const std::string& trigger_id);
  // Removes the letters from before that time of which the broker has a copy.
  void prune(const std::string& trigger_id, Environment environment, Timestamp before);

 private:
  DeadLetter read(const Row& row) const;
};

}  // namespace easel
