#include "worker/durable_runs.h"

namespace easel {

Task<RunReport> DurableRuns::run(RunOrder order) {
  const std::string id = order.id;
  Result<RunReport> report;
  try {
    report = co_await execute(std::move(order), entries_[id]);
  } catch (const std::exception& error) {
    report = fail("Internal error: {}", error.what());
  }
  entries_.erase(id);
  if (report) co_return std::move(*report);
  log::error("The run {} failed: {}", id, report.error().with_cause());
  co_return RunReport{.error = report.error().message, .public_error = report.error().kind};
}

Task<Result<RunReport>> DurableRuns::execute(RunOrder order, Entry& entry) {
  const std::shared_ptr<const Pinned> pinned =
      CO_TRY(co_await pin(order.project_id, order.snapshot_id));
  if (entry.is_cancelled || is_winding_down_) {
    co_return RunReport{
        .status = RunReport::Status::waiting, .time_used = order.time_used, .wake_at = wall_time()};
  }
  // Integrations and app config are not pinned: the run gets the current ones.
  const auto library = pinned->over(*CO_TRY(published_.find_library(order.project_id)));
  entry.run = std::make_unique<DurableRun>(
      runtime_, RunSetup{.library = library, .plan = pinned->root, .timeout = pinned->timeout},
      std::move(order));
  co_return co_await entry.run->execute();
}

Task<Result<std::shared_ptr<const Pinned>>> DurableRuns::pin(std::string project_id,
                                                             std::string snapshot_id) {
  const Semaphore::Permit permit = co_await pinning_.acquire();
  const std::string key = project_id + snapshot_id;
  if (const auto known = pinned_.find(key); known != pinned_.end()) co_return known->second;

  const CompiledSnapshot snapshot =
      CO_TRY(co_await runtime_.ask(ReadSnapshot{snapshot_id})).decoded();
  const auto pinned = std::make_shared<Pinned>(CO_TRY(Pinned::of(snapshot)));
  if (pinned_.size() >= limits::snapshots_cached_max) pinned_.clear();
  co_return pinned_[key] = pinned;
}

void DurableRuns::cancel(const std::string& run_id) {
  const auto entry = entries_.find(run_id);
  if (entry == entries_.end()) return;
  entry->second.is_cancelled = true;
  if (entry->second.run) entry->second.run->cancel();
}

void DurableRuns::wake(const std::string& run_id, const std::string& approval_id) {
  if (const auto entry = entries_.find(run_id); entry != entries_.end() && entry->second.run)
    entry->second.run->wake(approval_id);
}

void DurableRuns::wind_down() {
  is_winding_down_ = true;
  for (const auto& [id, entry] : entries_) {
    if (entry.run) entry.run->wind_down();
  }
}

}  // namespace easel
