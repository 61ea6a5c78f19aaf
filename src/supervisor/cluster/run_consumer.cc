#include "supervisor/cluster/run_consumer.h"

#include <algorithm>

#include "base/log.h"

namespace easel {
namespace {

using Status = RunRecord::Status;

// Short enough that one missed round does not make the queue redeliver this node's messages.
constexpr Milliseconds round_length = Milliseconds(limits::run_ack_wait) * 2 / 5;

}  // namespace

Task<Result<>> RunConsumer::prepare(std::vector<Lane> lanes) {
  lanes_ = std::move(lanes);
  queue_.listen(std::bind_front(&RunConsumer::receive, this));
  runs_.dispatcher().on_lease_ended = [this](const std::string& run_id) {
    if (const auto kept = kept_.extract(run_id)) queue_.acknowledge(kept.mapped());
    pull();
  };
  CO_TRY(co_await queue_.prepare(lanes_));
  co_return Result<>();
}

void RunConsumer::stop_taking() {
  lanes_.clear();
  queue_.stop_listening();
}

Task<> RunConsumer::keep_pulling() {
  while (true) {
    const Result<WorkQueue::State> prepared = co_await queue_.prepare(lanes_);
    if (!prepared) {
      if (reaches_queue_)
        log::error("This node takes no runs until NATS is back. {}", prepared.error().message);
      reaches_queue_ = false;
      co_await sleep(loop_, limits::node_tick_interval);
      continue;
    }
    if (!reaches_queue_) log::info("NATS is back.");
    reaches_queue_ = true;

    for (const auto& [run_id, message] : kept_) queue_.keep(message);
    round_end_ = Clock::now() + round_length;
    awaited_.clear();
    pull();
    co_await sleep(loop_, round_length);
  }
}

// The queue has its runs in order, so those of another workflow are looked for in the store. Their
// messages come later, and are then found to be in progress or obsolete.
Task<> RunConsumer::keep_shares() {
  while (true) {
    co_await sleep(loop_, limits::node_tick_interval);
    std::map<Environment, Dispatcher::Labels> full;
    for (const Lane& lane : lanes_) {
      if (runs_.dispatcher().room(lane.environment) == 0) full[lane.environment].insert(lane.label);
    }
    if (full.empty()) continue;
    std::ignore = co_await runs_.committer().commit([this, full](Session& session) {
      // A lower `runs_max` is a bound that someone has chosen.
      if (session.server().config.cluster.runs_max < limits::durable_runs_max) return;
      for (const auto& [environment, labels] : full)
        runs_.dispatcher().lease_shares(session, environment, labels);
    });
  }
}

// The lanes of one environment share its free slots. Messages beyond those are passed on to other
// nodes.
void RunConsumer::pull() {
  const Clock::duration wait = round_end_ - Clock::now();
  if (wait < Milliseconds(1)) return;
  for (const Lane& lane : lanes_) {
    const std::size_t room = runs_.dispatcher().room(lane.environment);
    const std::size_t wanted = std::min(room - std::min(room, unclaimed_), limits::runs_pulled_max);
    std::size_t& awaited = awaited_[lane.name()];
    if (wanted == 0 || awaited > wanted / 2) continue;
    queue_.pull(lane, wanted - awaited, wait);
    awaited = wanted;
  }
}

void RunConsumer::receive(QueuedRun message) {
  if (std::size_t& awaited = awaited_[message.lane]; awaited > 0) --awaited;
  arrivals_.push_back(std::move(message));
  ++unclaimed_;
  if (claiming_.empty()) claiming_.spawn(claim_arrivals());
}

Task<> RunConsumer::claim_arrivals() {
  co_await yield(loop_);  // so that all of this turn's arrivals share one job
  while (!arrivals_.empty()) {
    const std::size_t count = arrivals_.size();
    const Result<> stored = co_await runs_.committer().commit_with_retries(
        [this, messages = std::exchange(arrivals_, {})](Session& session) {
          Claims claims;
          for (const QueuedRun& message : messages) {
            const Claim outcome = claim(session, message, claims);
            session.afterwards([this, message, outcome] { answer(message, outcome); });
          }
        });
    if (!stored) log::error("Runs could not be taken: {}", stored.error().message);
    unclaimed_ -= count;
    pull();
  }
}

// It runs on the Committer's thread.
RunConsumer::Claim RunConsumer::claim(Session& session, const QueuedRun& message,
                                      Claims& claims) const {
  Dispatcher& dispatcher = runs_.dispatcher();
  std::optional<RunRecord> run = session.store().runs.find(message.run_id);
  if (!run) return Claim::obsolete;
  const bool is_here = dispatcher.is_leased_here(run->id) || claims.run_ids.contains(run->id);

  // The message was redelivered because the run's node stopped confirming it. That node counts as
  // gone only if the store agrees.
  if (run->status == Status::running && run->fence == message.fence + 1) {
    if (run->node == session.server().node_id ? is_here
                                              : session.store().nodes.is_present(run->node))
      return Claim::in_progress;
    log::warn("The run {} is queued again, since its node has gone.", run->id);
    dispatcher.take_back(session, *run);
    return Claim::obsolete;
  }
  if (run->status != Status::queued || run->fence != message.fence) return Claim::obsolete;

  std::size_t& count = claims.counts[run->environment];
  if (is_here || count >= dispatcher.room(run->environment)) return Claim::for_another_node;
  const bool is_leased = dispatcher.lease(session, *run);
  if (!is_leased) return Claim::obsolete;
  claims.run_ids.insert(run->id);
  ++count;
  return Claim::taken;
}

void RunConsumer::answer(const QueuedRun& message, Claim outcome) {
  switch (outcome) {
    case Claim::taken:
      kept_[message.run_id] = message;
      break;
    case Claim::obsolete:
      queue_.acknowledge(message);
      break;
    case Claim::for_another_node:
      queue_.pass_on(message);
      break;
    case Claim::in_progress:
      break;  // the queue redelivers it, and it is checked again
  }
}

}  // namespace easel
