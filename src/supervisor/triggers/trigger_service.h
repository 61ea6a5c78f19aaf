#pragma once

#include <list>

#include "supervisor/sessions/publisher.h"
#include "supervisor/triggers/failure_triggers.h"
#include "supervisor/triggers/queue_consumer.h"
#include "supervisor/triggers/scheduler.h"

namespace easel {

// How many messages a trigger has yet to take.
struct QueueLag {
  std::string trigger_id;
  Environment environment;
  std::int64_t messages;
};

// Keeps the schedules and the queue consumers in step with the store. It lives on the event loop.
class TriggerService {
 public:
  // `commit_session` is the Committer's.
  TriggerService(QueueServices services, Session& commit_session, Publisher& publisher);

  // No schedule fires before this is called. Call it before the runs start, so that a tick's run is
  // leased in the commit that makes it.
  void enable_schedules();
  // In a cluster, only the leader reads queues.
  Task<Result<>> start_consumers();
  void stop_consumers();

  // Asks all brokers at once, and leaves out those that fail or keep it waiting.
  Task<std::vector<QueueLag>> measure_lags();

  void note_route_failure(Environment environment, const ReportFailure& failure) {
    failure_triggers_.note_route_failure(environment, failure);
  }
  Task<Result<>> settle(SettleMessages request);
  Task<Result<Lag>> read_lag(ReadLag request);

 private:
  struct Loaded;

  Task<Result<>> reload();
  void apply(const Loaded& loaded);
  Task<Result<std::optional<QueueLink>>> link_of_run(std::string run_id);

  QueueServices services_;
  Scheduler scheduler_;
  FailureTriggers failure_triggers_;
  bool has_schedules_ = false;
  bool reads_queues_ = false;
  std::int64_t definition_changes_ = 0;
  std::list<QueueConsumer> consumers_;
};

}  // namespace easel
