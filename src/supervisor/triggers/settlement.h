#pragma once

// Telling a broker what has become of the messages that runs were started for.

#include "supervisor/runs/run_service.h"
#include "supervisor/triggers/queue_link.h"

namespace easel {

// The services that queue triggers use.
struct QueueServices {
  EventLoop& loop;
  Sessions& sessions;
  Events& events;
  RunService& runs;
  Workers& workers;
};

// Acknowledges the run's messages. With an error, they first become dead letters.
Task<Result<>> settle_messages(QueueServices services, QueueLink link, std::string run_id,
                               std::optional<std::string> error);

// Tells the broker of each of the trigger's runs that has ended, and forgets their messages.
Task<Result<>> settle_ended_runs(QueueServices services, QueueLink link,
                                 std::vector<std::string> run_ids);

}  // namespace easel
