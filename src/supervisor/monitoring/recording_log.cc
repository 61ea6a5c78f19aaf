#include "supervisor/monitoring/recording_log.h"

#include "base/log.h"

namespace easel {

RecordingLog::RecordingLog(EventLoop& loop, Store& store, const Events& events,
                           const Limits& limits)
    : store_(store), events_(events), limits_(limits), flush_timer_(loop), prune_timer_(loop) {
  prune_timer_.after(limits::recordings_delay, [this] { prune(); });
}

void RecordingLog::add(Environment environment, Json recording) {
  queued_.emplace_back(
      Recording{.id = text_member(recording, "id"),
                .route_id = text_member(recording, "routeId"),
                .environment = std::string(name_of(environment)),
                .revision = integer_member(recording, "revision"),
                .version = integer_member(recording, "version"),
                .method = text_member(recording, "method"),
                .path = text_member(recording, "path"),
                .status = integer_member(recording, "status"),
                .started_at = to_timestamp(integer_member(recording, "startedAt")),
                .duration = std::chrono::microseconds(integer_member(recording, "durationUs")),
                .span_count = integer_member(recording, "spanCount"),
                .is_truncated = flag_member(recording, "isTruncated"),
                .test_run_id = text_member(recording, "testRunId"),
                .test_label = text_member(recording, "testLabel")},
      std::move(recording["content"].get_ref<std::string&>()));
  if (queued_.size() >= limits::rows_per_commit_max) return flush();
  if (!flush_timer_.is_set()) flush_timer_.after(limits::recordings_delay, [this] { flush(); });
}

void RecordingLog::flush() {
  if (queued_.empty()) return;
  try {
    write(std::exchange(queued_, {}));
  } catch (const StoreFault& fault) {
    log::error("Recordings were lost: {}", fault.what());
  }
  prune();
}

void RecordingLog::write(std::vector<Queued> batch) {
  std::map<std::string, std::optional<Item>> routes;
  std::map<std::pair<std::string, std::string>, const Recording*> newest;
  Transaction transaction = store_.begin();
  for (auto& [recording, content] : batch) {
    if (!routes.contains(recording.route_id))
      routes[recording.route_id] = store_.items.find(recording.route_id);
    const std::optional<Item>& route = routes[recording.route_id];
    if (!route) continue;  // deleted meanwhile
    recording.project_id = route->project_id;
    store_.recordings.add(recording, content);
    newest[{recording.route_id, recording.environment}] = &recording;
  }
  transaction.commit();

  // One event for each route: a busy one must not flood the listeners.
  for (const auto& [place, recording] : newest) {
    events_.publish(
        recording->project_id,
        {{"type", "recording"},
         {"runId", recording->id},
         {"target",
          {{"kind", name_of(routes[recording->route_id]->kind)}, {"id", recording->route_id}}},
         {"env", recording->environment},
         {"status", recording->outcome()}});
  }
}

void RecordingLog::prune() {
  Milliseconds wait = limits::recordings_prune_interval;
  try {
    if (store_.recordings.prune(wall_time() - std::chrono::days(limits_.history_days),
                                limits_.history_mb * limits::mib))
      wait = limits::recordings_delay;
  } catch (const StoreFault& fault) {
    log::error("{}", fault.what());
  }
  prune_timer_.after(wait, [this] { prune(); });
}

}  // namespace easel
