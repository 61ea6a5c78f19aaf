#include "worker/runs/waits.h"

#include <algorithm>

namespace easel {
namespace {

constexpr Milliseconds check_interval{50};

}  // namespace

struct Waits::Waiter {
  Waiter(Waits& owner, Wait what) : waits(owner), wait(std::move(what)), ended(owner.run_.loop()) {
    waits.waiters_.push_back(this);
    // The check goes through a timer, so that the callbacks that are already posted run first.
    waits.timer_.after({}, [&owner] { owner.check_idle(); });
  }
  Waiter(const Waiter&) = delete;
  ~Waiter() { waits.waiters_.remove(this); }

  Waits& waits;
  Wait wait;
  Event ended;
};

Task<> Waits::until(Wait wait) {
  const bool is_over = wait.time ? *wait.time <= wall_time() : settled_.contains(wait.approval_id);
  if (!wait.time) settled_.erase(wait.approval_id);
  if (is_over) co_return;

  Waiter waiter(*this, std::move(wait));
  if (const auto time = waiter.wait.time) {
    co_await wait_until(run_.loop(), waiter.ended, Clock::now() + (*time - wall_time()));
  } else {
    co_await waiter.ended;
  }
  update_clock();
  quiet_since_.reset();
}

Task<> Waits::until_restart() {
  Waiter waiter(*this, {wall_time()});
  co_await waiter.ended;
}

void Waits::wake(const std::string& approval_id) {
  settled_.insert(approval_id);
  for (Waiter* waiter : waiters_) {
    if (waiter->wait.approval_id == approval_id) waiter->ended.set();
  }
}

void Waits::wind_down() { is_winding_down_ = true; }

void Waits::update_clock() {
  const Instant now = Clock::now();
  if (quiet_since_) run_.postpone_deadline(now - counted_until_);
  counted_until_ = now;
}

void Waits::check_idle() {
  update_clock();
  if (waiters_.empty() || !is_quiet_()) {
    quiet_since_.reset();
  } else if (!quiet_since_) {
    quiet_since_ = Clock::now();
  }
  if (quiet_since_) {
    const auto ends_soon = [](const Waiter* waiter) {
      return waiter->wait.time && *waiter->wait.time <= wall_time() + limits::wait_in_memory_max;
    };
    const bool has_leftovers =
        run_.is_busy() && Clock::now() < *quiet_since_ + limits::leftover_work_wait_max;
    if (!has_leftovers && (is_winding_down_ || std::ranges::none_of(waiters_, ends_soon)))
      return on_idle_();
  }
  if (!waiters_.empty()) timer_.after(check_interval, [this] { check_idle(); });
}

RunReport Waits::report() const {
  RunReport report{.status = RunReport::Status::waiting};
  for (const Waiter* waiter : waiters_) {
    if (const auto time = waiter->wait.time) {
      if (report.wake_at == Timestamp() || *time < report.wake_at) report.wake_at = *time;
    } else {
      report.approval_ids.push_back(waiter->wait.approval_id);
    }
  }
  return report;
}

}  // namespace easel
