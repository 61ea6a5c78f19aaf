#include "worker/runs/earlier_step.h"

#include <limits>

namespace easel {

EarlierStep::EarlierStep(const PastStep& past, bool is_edited)
    : past_(past), is_edited_(is_edited) {
  const bool is_unchanged = !is_edited && !past.is_rolled_back;
  is_finished_ = is_unchanged && (past.is_exact ? past.status != StepStatus::running
                                                : past.status == StepStatus::succeeded);
  keeps_all_ = is_finished_ || past.is_committed || (past.is_exact && is_unchanged);
  const bool has_failed =
      past.status != StepStatus::running && past.status != StepStatus::cancelled;

  for (PastCall* call : past.calls) {
    if (call->is_rolled_back) continue;
    calls_.emplace(call->start.fingerprint, call);
    const CallKind kind = call->start.kind;
    const bool is_waiting =
        (kind == CallKind::wait || kind == CallKind::event) && !call->answer && is_unchanged;
    if (!is_waiting && (!call->is_write || (call->outcome == Outcome::failed && !call->is_settled)))
      continue;
    chance_end_ = call->position;
    clock_reads_ = call->start.clock_reads;
    if (is_unchanged && (!has_failed || call->is_settled)) reads_end_ = call->position;
  }
  // A loop must get the list that it had, however its rounds have fared.
  const bool has_done_its_part = is_unchanged && past.has_children &&
                                 past.block->role == BlockRole::plain &&
                                 past.status != StepStatus::failed;
  if (keeps_all_ || has_done_its_part) {
    reads_end_ = chance_end_ = std::numeric_limits<std::int64_t>::max();
    clock_reads_ = past.clock_reads;
  }
  for (const auto& [position, reading] : past.readings) {
    if (position < (reading.name.starts_with("config ") ? reads_end_ : chance_end_))
      readings_.emplace(reading.name, &reading);
  }
}

PastCall* EarlierStep::find_call(const std::string& fingerprint) {
  auto found = calls_.lower_bound(fingerprint);
  while (found != calls_.end() && found->first == fingerprint) {
    if (!found->second->is_taken) return found->second;
    found = calls_.erase(found);
  }
  return nullptr;
}

bool EarlierStep::keeps(const PastCall& call) const {
  if (!call.answer) return false;
  if (keeps_all_ || call.start.transaction != 0) return true;
  if (call.outcome != Outcome::done) return false;
  // An event does not come a second time.
  if (call.start.kind == CallKind::event) return true;
  if (is_edited_) return false;
  return call.start.kind == CallKind::paid_read || call.position < reads_end_;
}

const PastCall* EarlierStep::find_write_ahead(
    const std::function<bool(const PastCall*)>& is_wanted) {
  for (; call_place_ < past_.calls.size(); ++call_place_) {
    const PastCall* call = past_.calls[call_place_];
    if (!has_gone_past(*call) && is_wanted(call)) return call;
  }
  return nullptr;
}

std::optional<Timestamp> EarlierStep::clock(std::int64_t read) {
  const auto& times = past_.clock;
  if (read > clock_reads_ || times.empty()) return std::nullopt;
  while (clock_place_ + 1 < times.size() && times[clock_place_ + 1].second.read <= read)
    ++clock_place_;
  return times[clock_place_].second.time;
}

std::optional<std::string> EarlierStep::take_reading(const std::string& name) {
  const auto found = readings_.lower_bound(name);
  if (found == readings_.end() || found->first != name) return std::nullopt;
  return readings_.extract(found).mapped()->value;
}

}  // namespace easel
