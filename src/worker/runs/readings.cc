#include "worker/runs/readings.h"

namespace easel {
namespace {

// A pass that takes this much longer than the one that it follows has left that one's course.
constexpr Milliseconds followed_turn_overtime{500};

}  // namespace

std::string Readings::read(StepRecord& step, const std::string& name,
                           const std::function<std::string()>& fresh) {
  if (const auto known = step.readings.find(name); known != step.readings.end())
    return known->second;
  std::optional<std::string> value =
      step.earlier && !step.has_fresh_answers ? step.earlier->take_reading(name) : std::nullopt;
  if (!value) pass_.earlier.note_change();

  if (pass_.is_replaying()) {
    Reading* stored = pass_.cursor.peek<Reading>();
    if (stored != nullptr && stored->step == step.number && stored->name == name) {
      value = std::move(stored->value);
      pass_.cursor.pop();
    } else if (!may_fail_next_check()) {
      pass_.diverge(&step, name.empty() ? "draws random numbers" : "reads the " + name);
    }
    if (!value) value = fresh();
  } else {
    if (!value) value = fresh();
    if (pass_.is_live()) pass_.writer.add(Reading{step.number, name, *value});
  }
  if (!name.empty()) step.readings[name] = *value;
  return std::move(*value);
}

Timestamp Readings::now(StepRecord& step) {
  ++step.clock_reads;
  const std::optional<Timestamp> kept = step.earlier && !step.has_fresh_answers
                                            ? step.earlier->clock(step.clock_reads)
                                            : std::nullopt;
  if (!kept) pass_.earlier.note_change();

  if (pass_.is_replaying()) {
    const ClockReading* stored = pass_.cursor.peek<ClockReading>();
    if (stored != nullptr && stored->step == step.number && stored->read == step.clock_reads) {
      step.last_time = stored->time;
      pass_.cursor.pop();
    } else if (step.clock_reads == 1) {
      pass_.diverge(&step, "reads the clock");
    }
    return step.last_time;
  }
  const Timestamp time = kept ? *kept : wall_time();
  if (time != step.last_time && pass_.is_live())
    pass_.writer.add(ClockReading{step.number, step.clock_reads, time});
  step.last_time = time;
  return time;
}

Result<> Readings::check(Result<> outcome) {
  ++checks_;
  if (!pass_.is_replaying()) {
    if (!outcome && pass_.is_live()) pass_.writer.add(LocalFailure{checks_, outcome.error()});
    return outcome;
  }
  if (!pass_.outline.failed_checks.contains(checks_)) return {};

  // A limit stops a script at no fixed place, so it may have read more the first time.
  while (pass_.cursor.peek<ClockReading>() != nullptr || pass_.cursor.peek<Reading>() != nullptr)
    pass_.cursor.pop();
  LocalFailure* stored = pass_.cursor.peek<LocalFailure>();
  if (stored == nullptr) {
    pass_.diverge(nullptr, "passes a limit sooner");
    return outcome;
  }
  Error error = std::move(stored->error);
  pass_.cursor.pop();
  return Failure(std::move(error));
}

bool Readings::is_turn_over(Instant turn_end) {
  const std::int64_t checkpoint = ++pass_.checkpoints;
  if (pass_.is_closed) return true;
  if (pass_.is_replaying()) {
    const TurnEnd* stored = pass_.cursor.peek<TurnEnd>();
    if (stored == nullptr || stored->checkpoint != checkpoint) return false;
    pass_.cursor.pop();
    return true;
  }
  if (pass_.earlier.is_followed()) turn_end += followed_turn_overtime;
  if (pass_.earlier.find_turn(checkpoint) == nullptr && Clock::now() < turn_end) return false;
  pass_.writer.add(TurnEnd{checkpoint});
  return true;
}

}  // namespace easel
