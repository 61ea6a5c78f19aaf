#pragma once

#include <string>
#include <vector>

#include "model/integrations/queue_message.h"
#include "supervisor/store/runs.h"

namespace easel {

// Which run has each message that a queue trigger has taken, so that one which comes again joins
// that run.
class Deliveries : public SealedTable {
 public:
  using SealedTable::SealedTable;

  void add(const RunRecord& run, const QueueMessage& message);
  bool has(const std::string& trigger_id, Environment environment, const std::string& message_id);

  // The run's messages that have not been acknowledged to the broker.
  std::vector<QueueMessage> unsettled(const std::string& run_id);
  void settle(const std::string& run_id);
  void remove(const std::string& run_id);

  struct Backlog {
    std::string trigger_id;
    std::string environment;
    std::int64_t messages;
  };
  // How many unsettled messages each trigger has.
  std::vector<Backlog> backlogs();

  // The ids of the trigger's runs that have ended and still have messages here.
  std::vector<std::string> ended_runs(const std::string& trigger_id, Environment environment);
};

}  // namespace easel
