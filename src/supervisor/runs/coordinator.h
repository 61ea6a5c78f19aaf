#pragma once

#include <functional>
#include <list>
#include <string>

#include "supervisor/runs/dispatcher.h"
#include "supervisor/triggers/queue_consumer.h"
#include "supervisor/triggers/scheduler.h"

namespace easel {

// All that the supervisor does for durable runs, put together. Tools and workers' questions come in
// here.
class Coordinator {
 public:
  // Gives an integration as a Publication has it.
  using Define = std::function<Json(const IntegrationRecord& integration, Environment environment)>;

  Coordinator(EventLoop& loop, Store& store, const Limits& limits, Workers& workers, Define define);

  // With `only_new_runs`, triggers stay quiet and earlier runs stay as they are.
  enum class Scope { everything, only_new_runs };
  void start(Scope scope);
  // In place of that, for a node of a cluster. Only while it leads does it keep time and read
  // queues.
  void join(Scope scope, Dispatcher::Node node);
  void set_leading(bool leads);
  // To be called after any change to items, triggers or integrations.
  void reload();
  // Starts nothing more. The runs that are out come back once their workers drain.
  void wind_down();

  // Gives up soon on a store that fails: those runs are recovered as after a crash.
  Task<> until_all_are_stored();

  Events& events() { return events_; }
  Snapshots& snapshots() { return snapshots_; }
  Committer& committer() { return committer_; }
  Ledger& ledger() { return ledger_; }
  Dispatcher& dispatcher() { return dispatcher_; }

  // Ends once the run has ended or is waiting, or else at the deadline.
  Task<> wait_for(std::string run_id, Instant deadline);

  Result<QueueLink> link_of(const Trigger& trigger, Environment environment) const;
  // Those that this node reads.
  std::vector<QueueLink> open_links() const;
  Workers& workers() const { return parts_.workers; }

  // Waits for a store that is out of reach, since the run would otherwise fail.
  Task<std::string> read_snapshot(std::string id);
  // Those of protocol/questions.h that concern runs.
  Task<Result<Json>> answer(Environment environment, std::string type, Json question);

 private:
  void add_chores(Scope scope);
  std::vector<QueueLink> armed_links() const;
  void stop_consumers();
  Result<RunRecord> asker_of(const Json& question);
  Result<Json> start_for_block(Environment environment, const Json& question);
  Result<Json> cancel_for_block(Environment environment, const Json& question);
  Task<Result<Json>> use_connection(Json question);

  Store& store_;
  Define define_;
  Events events_;
  Committer committer_;
  Snapshots snapshots_;
  Ledger ledger_;
  Dispatcher dispatcher_;
  Scheduler scheduler_;
  QueueConsumer::Parts parts_;
  bool reads_queues_ = false;
  std::list<QueueConsumer> consumers_;
};

}  // namespace easel
