#include "supervisor/runs/history.h"

#include "base/limits.h"

namespace easel {
namespace {

// A search passes over the runs that must stay, so it is made in each commit only while it finds
// something to prune.
constexpr Milliseconds search_interval{500};

}  // namespace

void History::recount() {
  for (const Environment environment : environments)
    bytes_.at(std::to_underlying(environment)) = store_.runs.bytes_of_prunable(environment);
}

void History::change(Environment environment, std::int64_t bytes) {
  store_.after_commit(
      [this, environment, bytes] { bytes_.at(std::to_underlying(environment)) += bytes; });
}

std::optional<Timestamp> History::prune_runs() {
  bool has_more = false;
  const bool is_due = Clock::now() >= runs_due_;
  if (is_due) runs_due_ = Clock::now() + search_interval;
  for (const Environment environment : environments) {
    const std::size_t place = std::to_underlying(environment);
    const bool is_full = bytes_.at(place) > bytes_max();
    if (!is_due && (!is_full || is_stuck_.at(place))) continue;
    const std::size_t count = prune(environment);
    is_stuck_.at(place) = is_full && count == 0;
    has_more = has_more || count == limits::rows_per_commit_max;
  }
  if (has_more) runs_due_ = {};
  if (has_more || !is_due) return wall_time() + (has_more ? Milliseconds() : search_interval);
  return std::nullopt;
}

std::int64_t History::bytes_max() const {
  return static_cast<std::int64_t>(session_.server().config.limits.history_mb * limits::mib);
}

std::size_t History::prune(Environment environment) {
  const Limits& settings = session_.server().config.limits;

  const Timestamp now = wall_time();
  std::int64_t bytes = bytes_.at(std::to_underlying(environment));
  std::size_t count = 0;
  for (; count < limits::rows_per_commit_max; ++count) {
    const std::optional<RunRecord> oldest = store_.runs.oldest_prunable(environment);
    if (!oldest) break;
    const Milliseconds age = now - oldest->ended_at;
    // Whoever waits for a run must still find it, even one that is larger than the whole limit.
    const bool is_surplus = bytes > bytes_max() && (age > limits::history_grace ||
                                                    bytes - oldest->bytes > bytes_max() / 2);
    if (!is_surplus && age <= std::chrono::days(settings.history_days)) break;

    const bool has_a_live_key =
        oldest->is_key_given && now - oldest->created_at < limits::idempotency_key_age_max;
    has_a_live_key ? store_.runs.strip(*oldest) : store_.runs.remove(*oldest);
    take_out(*oldest);
    bytes -= oldest->bytes;
  }
  return count;
}

std::optional<Timestamp> History::prune_others() {
  if (Clock::now() < others_due_) return std::nullopt;
  const Timestamp now = wall_time();
  constexpr std::size_t most = limits::rows_per_commit_max;
  const std::vector<RunRecord> expired =
      store_.runs.pruned_before(now - limits::idempotency_key_age_max, most);
  for (const RunRecord& run : expired) store_.runs.remove(run);
  const std::size_t changes = store_.approvals.prune_changes(
      now - std::chrono::days(session_.server().config.limits.history_days), most);
  const std::size_t events = store_.run_waits.prune_events(now - limits::kept_event_age_max, most);
  if (std::max({expired.size(), changes, events}) == most) return now;
  others_due_ = Clock::now() + limits::changes_prune_interval;
  return std::nullopt;
}

}  // namespace easel
