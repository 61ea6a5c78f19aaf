#include "supervisor/cluster/run_consumer.h"

#include <algorithm>

#include "base/log.h"

namespace easel {
namespace {

using Status = RunRecord::Status;

// One round may be missed before the queue takes this node for silent.
constexpr Milliseconds round_length = Milliseconds(limits::run_ack_wait) * 2 / 5;

}  // namespace

Intake::Intake(EventLoop& loop, Store& store, Coordinator& runs, WorkQueue& queue,
               std::string node_id)
    : loop_(loop), store_(store), runs_(runs), queue_(queue), node_id_(std::move(node_id)) {}

Task<Result<>> Intake::prepare(std::vector<Lane> lanes) {
  lanes_ = std::move(lanes);
  queue_.listen(std::bind_front(&Intake::receive, this));
  runs_.dispatcher().on_stay_ended = [this](const std::string& run_id) {
    if (const auto kept = kept_.extract(run_id)) queue_.acknowledge(kept.mapped());
    pull();
  };
  CO_TRY(co_await queue_.prepare(lanes_));
  co_return Result<>();
}

void Intake::stop_taking() {
  lanes_.clear();
  queue_.stop_listening();
}

Task<> Intake::go_round() {
  while (true) {
    const Result<WorkQueue::State> prepared = co_await queue_.prepare(lanes_);
    if (!prepared) {
      if (std::exchange(reaches_queue_, false))
        log::error("This node takes no runs until NATS is back. {}", prepared.error().message);
      co_await sleep(loop_, limits::node_tick_interval);
      continue;
    }
    if (!std::exchange(reaches_queue_, true)) log::info("NATS is back.");
    for (const auto& [run_id, offer] : kept_) queue_.keep(offer);
    round_end_ = Clock::now() + round_length;
    awaited_.clear();
    pull();
    co_await sleep(loop_, round_length);
  }
}

// Lanes of one environment share its room. What they bring beyond that is passed on.
void Intake::pull() {
  const Clock::duration wait = round_end_ - Clock::now();
  if (wait < Milliseconds(1)) return;
  for (const Lane& lane : lanes_) {
    const std::size_t room = runs_.dispatcher().room(lane.environment);
    const std::size_t wanted = std::min(room - std::min(room, unjudged_), limits::runs_pulled_max);
    std::size_t& awaited = awaited_[lane.name()];
    if (wanted == 0 || awaited > wanted / 2) continue;
    queue_.pull(lane, wanted - awaited, wait);
    awaited = wanted;
  }
}

void Intake::receive(Offer offer) {
  if (std::size_t& awaited = awaited_[offer.lane]; awaited > 0) --awaited;
  arrivals_.push_back(std::move(offer));
  ++unjudged_;
  if (claiming_.empty()) claiming_.spawn(claim_arrivals());
}

Task<> Intake::claim_arrivals() {
  while (!arrivals_.empty()) {
    std::vector<Offer> offers;
    const Result<Json> stored = co_await runs_.committer().insist([&]() -> Result<Json> {
      std::ranges::move(std::exchange(arrivals_, {}), std::back_inserter(offers));
      Claims claims;
      for (const Offer& offer : offers) {
        const Verdict verdict = judge(offer, claims);
        runs_.committer().afterwards([this, offer, verdict] { answer(offer, verdict); });
      }
      return Json();
    });
    if (!stored) log::error("Runs could not be taken: {}", stored.error().message);
    unjudged_ -= offers.size();
    pull();
  }
}

Intake::Verdict Intake::judge(const Offer& offer, Claims& claims) {
  Dispatcher& dispatcher = runs_.dispatcher();
  std::optional<RunRecord> run = store_.runs.find(offer.run_id);
  if (!run) return Verdict::obsolete;
  const bool is_here = dispatcher.is_out_here(run->id) || claims.run_ids.contains(run->id);

  // The queue has not heard of its node for a while. That one has gone only if the store agrees.
  if (run->status == Status::running && run->fence == offer.fence + 1) {
    if (run->node == node_id_ ? is_here : store_.nodes.is_present(run->node))
      return Verdict::in_hand;
    log::warn("The run {} is queued again, since its node has gone.", run->id);
    dispatcher.take_back(*run);
    return Verdict::obsolete;
  }
  if (run->status != Status::queued || run->fence != offer.fence) return Verdict::obsolete;

  std::size_t& count = claims.counts[run->environment];
  if (is_here || count >= dispatcher.room(run->environment)) return Verdict::for_another_node;
  if (!dispatcher.begin_stay(*run)) return Verdict::obsolete;
  claims.run_ids.insert(run->id);
  ++count;
  return Verdict::taken;
}

void Intake::answer(const Offer& offer, Verdict verdict) {
  switch (verdict) {
    case Verdict::taken:
      kept_[offer.run_id] = offer;
      break;
    case Verdict::obsolete:
      queue_.acknowledge(offer);
      break;
    case Verdict::for_another_node:
      queue_.pass_on(offer);
      break;
    case Verdict::in_hand:
      break;  // it comes again, for another look
  }
}

}  // namespace easel
