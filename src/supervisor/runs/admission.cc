#include "supervisor/runs/admission.h"

namespace easel {
namespace {

using Status = RunRecord::Status;

// Nodes get their runs in any order, so in a cluster a run leaves room for those that were queued
// before it.
bool is_lane_full(Store& store, Runs::Lane lane, const RunRecord& run, std::int64_t width) {
  const std::int64_t ahead = store.is_shared() ? store.runs.count_ahead(lane, run, width) : 0;
  return store.runs.count_started(lane, run) + ahead >= width;
}

}  // namespace

bool admit(Session& session, RunStates& states, RunRecord& run) {
  Store& store = session.store();
  if (run.has_started()) return true;
  if (run.is_later && run.batches == 0) {
    const std::optional<Item> item = store.items.find(run.target_id);
    const Result<SharedSnapshot> snapshot = item ? session.snapshots().of(*item, run.environment)
                                                 : fail("Its workflow has been deleted.");
    if (!snapshot) {
      states.cancel(run, "It was skipped. " + snapshot.error().message);
      return false;
    }
    const bool needs_other_nodes = (*snapshot)->node_label != run.node_label;
    states.repin(run, **snapshot);
    if (needs_other_nodes) {
      states.move(run, Status::queued);
      return false;
    }
  }
  if ((run.concurrency > 0 && is_lane_full(store, Runs::Lane::target, run, run.concurrency)) ||
      (run.follows_trigger && is_lane_full(store, Runs::Lane::trigger, run, 1))) {
    states.move(run, Status::held);
    return false;
  }
  if (run.starts_per_minute > 0 && run.slot_at == Timestamp()) {
    const auto interval =
        std::chrono::ceil<Milliseconds>(std::chrono::duration<double>(60) / run.starts_per_minute);
    run.slot_at = std::max(wall_time(), store.runs.last_slot(run) + interval);
    store.runs.save_slot(run);
  }
  if (run.slot_at > wall_time()) {
    // It takes its place now, or a later run could pass those that are held.
    if (run.concurrency > 0 || run.follows_trigger) run.started_at = run.slot_at;
    states.move(run, Status::waiting, run.slot_at);
    return false;
  }
  run.started_at = wall_time();
  return true;
}

}  // namespace easel
