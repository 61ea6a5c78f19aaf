#include "worker/runs/waits.h"

#include <algorithm>

namespace easel {
namespace {

constexpr Milliseconds look_interval{50};

}  // namespace

struct Waits::Standing {
  Standing(Waits& owner, Wait what)
      : waits(owner), wait(std::move(what)), ended(owner.run_.loop()) {
    waits.standing_.push_back(this);
    // A timer, so that what has been set off already happens first.
    waits.timer_.after({}, [&owner] { owner.look(); });
  }
  Standing(const Standing&) = delete;
  ~Standing() { waits.standing_.remove(this); }

  Waits& waits;
  Wait wait;
  Event ended;
};

Task<> Waits::until(Wait wait) {
  if (wait.time ? *wait.time <= wall_time() : settled_.erase(wait.approval_id) > 0) co_return;
  Standing standing(*this, std::move(wait));
  if (const auto time = standing.wait.time) {
    co_await wait_until(run_.loop(), standing.ended, Clock::now() + (*time - wall_time()));
  } else {
    co_await standing.ended;
  }
  update_clock();
  quiet_since_.reset();
}

Task<> Waits::until_restart() {
  Standing standing(*this, {wall_time()});
  co_await standing.ended;
}

void Waits::wake(const std::string& approval_id) {
  settled_.insert(approval_id);
  for (Standing* standing : standing_) {
    if (standing->wait.approval_id == approval_id) standing->ended.set();
  }
}

void Waits::wind_down() { is_winding_down_ = true; }

void Waits::update_clock() {
  const Instant now = Clock::now();
  if (quiet_since_) run_.postpone_deadline(now - counted_until_);
  counted_until_ = now;
}

void Waits::look() {
  update_clock();
  if (standing_.empty() || !is_quiet_()) {
    quiet_since_.reset();
  } else if (!quiet_since_) {
    quiet_since_ = Clock::now();
  }
  if (quiet_since_) {
    const auto ends_soon = [](const Standing* standing) {
      return standing->wait.time &&
             *standing->wait.time <= wall_time() + limits::wait_in_memory_max;
    };
    const bool has_leftovers =
        run_.is_busy() && Clock::now() < *quiet_since_ + limits::leftover_work_wait_max;
    if (!has_leftovers && (is_winding_down_ || std::ranges::none_of(standing_, ends_soon)))
      return on_idle_();
  }
  if (!standing_.empty()) timer_.after(look_interval, [this] { look(); });
}

Json Waits::describe() const {
  Json json = {{"approvalIds", Json::array()}};
  for (const Standing* standing : standing_) {
    if (const auto time = standing->wait.time) {
      json["wakeAt"] = std::min(to_number(*time), integer_member(json, "wakeAt", to_number(*time)));
    } else {
      json["approvalIds"].push_back(standing->wait.approval_id);
    }
  }
  return json;
}

}  // namespace easel
