#include "worker/runs/run_scheduler.h"

#include <unistd.h>

#include <algorithm>

#include "base/limits.h"
#include "base/process.h"

namespace easel {
namespace {

constexpr std::size_t much_memory_bytes = 2 * limits::mib;
// Reading the size of the process costs more than a short turn does.
constexpr Milliseconds measured_turn_min{1};
constexpr Milliseconds shortage_check_interval{100};
// A script cannot be interrupted. After a turn this long, others get a share of its time for their
// commits and requests, each of which would otherwise wait for the next such script.
constexpr Milliseconds overrun_min{200};
constexpr int overrun_per_pause = 30;

}  // namespace

RunScheduler::Seat::Seat(RunScheduler& scheduler, const std::string& workflow_id,
                         Callback take_turn, Callback on_too_large)
    : scheduler_(scheduler),
      workflow_(scheduler.workflows_[workflow_id]),
      take_turn_(std::move(take_turn)),
      on_too_large_(std::move(on_too_large)) {}

RunScheduler::Seat::~Seat() {
  scheduler_.holders_.erase(this);
  if (is_waiting_) std::erase(workflow_.waiting, this);
  if (workflow_.waiting.empty()) scheduler_.waiting_.erase(&workflow_);
}

void RunScheduler::Seat::ask_for_turn() {
  if (is_waiting_) return;
  is_waiting_ = true;
  workflow_.waiting.push_back(this);
  workflow_.time_used = std::max(workflow_.time_used, scheduler_.time_floor_);
  scheduler_.waiting_.insert(&workflow_);
  if (scheduler_.is_due_) return;
  scheduler_.is_due_ = true;
  scheduler_.timer_.after({}, [&scheduler = scheduler_] { scheduler.take_turns(); });
}

void RunScheduler::take_turns() {
  is_due_ = true;
  if (is_short_of_memory()) measure_memory(nullptr);
  const Instant end = Clock::now() + limits::run_turn_max;
  for (Instant now = Clock::now(); now < end;) {
    Seat* seat = take_next();
    if (seat == nullptr) {
      is_due_ = false;
      const Instant next_look = now < pause_end_ ? pause_end_ : now + shortage_check_interval;
      if (!waiting_.empty()) timer_.at(next_look, [this] { take_turns(); });
      return;
    }
    seat->take_turn_();
    const Clock::duration used = Clock::now() - now;
    seat->workflow_.time_used += used;
    seat->workflow_.has_overrun = used >= overrun_min;
    if (used >= overrun_min) pause_end_ = now + used + (used / overrun_per_pause);
    if (used >= measured_turn_min) measure_memory(seat);
    now += used;
  }
  // The loop reads its sockets before it fires a timer.
  timer_.after({}, [this] { take_turns(); });
}

RunScheduler::Seat* RunScheduler::take_next() {
  const bool holds_back = is_short_of_memory() && !holders_.empty();
  Seat* next = nullptr;
  for (Workflow* workflow : waiting_) {
    if (workflow->has_overrun && Clock::now() < pause_end_) continue;
    if (next != nullptr && workflow->time_used >= next->workflow_.time_used) continue;
    const auto first = std::ranges::find_if(workflow->waiting, [&](const Seat* seat) {
      return !holds_back || !workflow->takes_much_memory || seat->grown_bytes_ >= much_memory_bytes;
    });
    if (first != workflow->waiting.end()) next = *first;
  }
  if (next == nullptr) return nullptr;

  Workflow& workflow = next->workflow_;
  workflow.waiting.erase(std::ranges::find(workflow.waiting, next));
  if (workflow.waiting.empty()) waiting_.erase(&workflow);
  next->is_waiting_ = false;
  time_floor_ = std::max(time_floor_, workflow.time_used);
  return next;
}

void RunScheduler::measure_memory(Seat* last) {
  const std::size_t before = std::exchange(memory_bytes_, private_memory_bytes(getpid()));
  if (last != nullptr && before > 0 && memory_bytes_ > before) {
    last->grown_bytes_ += memory_bytes_ - before;
    if (last->grown_bytes_ >= much_memory_bytes) {
      holders_.insert(last);
      last->workflow_.takes_much_memory = true;
    }
  }
  if (!is_short_of_memory()) return;
  Seat* suspect = find_too_large();
  if (suspect == nullptr && Clock::now() < next_collection_) return;

  if (on_shortage) on_shortage();
  const Instant start = Clock::now();
  runtime_.collect_garbage();
  // So collections take at most a fifth of the time.
  next_collection_ =
      Clock::now() + std::max<Clock::duration>(4 * (Clock::now() - start), shortage_check_interval);

  memory_bytes_ = private_memory_bytes(getpid());
  if (suspect != nullptr && find_too_large() != nullptr) suspect->on_too_large_();
}

RunScheduler::Seat* RunScheduler::find_too_large() const {
  const std::size_t bytes_max = runtime_.limits().worker_memory_bytes();
  if (memory_bytes_ < bytes_max / 20 * 17 || holders_.empty()) return nullptr;
  Seat* largest = *std::ranges::max_element(holders_, {}, &Seat::grown_bytes_);
  return largest->grown_bytes_ > bytes_max / 2 ? largest : nullptr;
}

}  // namespace easel
