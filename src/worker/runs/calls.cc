#include "worker/runs/calls.h"

#include "base/limits.h"
#include "base/net/mask.h"

namespace easel {
namespace {

using State = PendingCall::State;

bool is_a_wait(CallKind kind) {
  return kind == CallKind::wait || kind == CallKind::event || kind == CallKind::gate;
}

struct Delivery : std::suspend_always {
  void await_suspend(std::coroutine_handle<> caller) const { call.caller = caller; }

  PendingCall& call;
};

}  // namespace

std::string summary_of(const std::string& request) { return shorten(request, 300); }

Task<Answer> Calls::make(StepRef step, CallRequest call, Work work) {
  PendingCall pending(*this, pass_, std::move(step), std::move(call), std::move(work));
  co_await Delivery{{}, pending};
  co_return std::move(pending.answer);
}

CallStart Calls::describe(const PendingCall& call) const {
  CallStart start{.step = call.step->number,
                  .kind = call.call.kind,
                  .fingerprint = short_digest(call.call.request),
                  .identity = call.call.identity.empty() ? "" : short_digest(call.call.identity),
                  .summary = summary_of(call.call.request),
                  .transaction = call.call.transaction,
                  .clock_reads = call.step->clock_reads};
  if (!is_a_wait(start.kind) || pass_.run.scope_so_far().is_undefined()) return start;
  start.variables =
      short_digest(pass_.run.realm().sample_variables(pass_.run.scope_so_far()).value_or(""));
  return start;
}

void Calls::compare(const PendingCall& call, const CallStart& start) {
  const CallStart* stored = pass_.cursor.peek<CallStart>();
  if (stored == nullptr || stored->step != start.step || stored->fingerprint != start.fingerprint)
    return pass_.diverge(call.step.get(), "makes the request " + to_text(start.summary));
  if (stored->variables != start.variables)
    return pass_.diverge(call.step.get(), "waits with other variables");
  pass_.cursor.pop();
}

void Calls::add(PendingCall& call) {
  call.number = ++count_;
  pending_[call.number] = &call;
  unstarted_.insert(call.number);
  if (call.call.kind == CallKind::turn) {
    ++turns_;
    const CallStart* stored = pass_.cursor.peek<CallStart>();
    if (pass_.is_live()) pass_.writer.add(CallStart{.kind = CallKind::turn});
    if (stored != nullptr) pass_.cursor.pop();
    PastCall* past = pass_.earlier.find_turn(pass_.checkpoints);
    if (past != nullptr && past->answer) {
      call.match.kept = past;
      put_answer(call, {}, past->order);
    }
    return;
  }

  StepRecord& step = *call.step;
  step.has_calls = true;
  if (is_a_wait(call.call.kind)) ++waits_;
  if (call.call.kind == CallKind::begin) transacting_steps_.insert(step.number);
  CallStart start = describe(call);
  call.match = pass_.earlier.match(step, start, call.is_repeatable());
  if (!call.call.key.empty())
    start.key = call.call.key = pass_.earlier.choose_key(step, call.match, call.call.key);
  if (pass_.is_replaying()) {
    compare(call, start);
  } else if (pass_.is_live()) {
    pass_.writer.add(std::move(start));
  }

  if (call.match.is_for_another_request)
    step.row.add_details().warnings.emplace_back(
        "Its write was made by an earlier attempt, with other data, and is not made again. To make "
        "it, name the block in rerun.");
  if (const PastCall* kept = call.match.kept) {
    put_answer(call, {kept->outcome, *kept->answer}, kept->order);
  } else if (const Settlement* settled = pass_.outline.settlement_of(call.id());
             settled != nullptr && settled->outcome == Outcome::done) {
    put_answer(call, {Outcome::done, settled->answer}, {0, ++arrivals_});
  }
}

void Calls::remove(PendingCall& call) {
  if (call.state != State::delivered && !pass_.is_closed) {
    abandon(call, false);
    const CallEnd* stored = pass_.cursor.peek<CallEnd>();
    if (pass_.is_live()) {
      pass_.writer.add(CallEnd{.call = call.number, .is_cancelled = true});
    } else if (stored != nullptr && stored->call == call.number && stored->is_cancelled) {
      pass_.cursor.pop();
    } else {
      pass_.diverge(call.step.get(), "gives up a request");
    }
  }
  if (call.state == State::answered) answered_.erase(call.order);
  if (call.call.kind == CallKind::turn) --turns_;
  if (is_a_wait(call.call.kind)) --waits_;
  unstarted_.erase(call.number);
  pending_.erase(call.number);
}

void Calls::abandon(PendingCall& call, bool is_unanswered) {
  if (call.has_intent && call.state == State::answered && call.answer.outcome != Outcome::unknown) {
    pass_.writer.add(Settlement{call.id(), call.answer.outcome, call.answer.bytes});
  } else if (call.could_be_lost() || was_interrupted(call)) {
    add_doubt(call, call.id(), is_unanswered);
  }
}

bool Calls::was_interrupted(const PendingCall& call) const {
  return !call.has_intent && pass_.outline.open_writes.contains(call.id()) && !call.is_repeatable();
}

void Calls::put_answer(PendingCall& call, Answer answer,
                       std::pair<std::int64_t, std::int64_t> order) {
  unstarted_.erase(call.number);
  call.answer = std::move(answer);
  call.state = State::answered;
  call.order = order;
  answered_[order] = &call;
}

void Calls::start_works() {
  for (const CallNumber number : unstarted_) {
    PendingCall& call = *pending_.at(number);
    if (call.match.in_doubt == nullptr && !was_interrupted(call)) continue;
    add_doubt(call, call.match.in_doubt != nullptr ? call.match.in_doubt->id : call.id(), true);
    pass_.stop(call.step->blame(
        fail(ErrorCode::in_doubt, "it was interrupted while it wrote outside the run.").error()));
  }
  while (!unstarted_.empty() && !pass_.stop_reason) {
    PendingCall& call = *pending_.at(unstarted_.extract(unstarted_.begin()).value());
    call.state = State::working;
    call.working.spawn(perform(call));
  }
}

Task<> Calls::perform(PendingCall& call) {
  Answer answer;
  try {
    if (call.call.kind == CallKind::write) co_await call.intend("");
    if (call.call.kind == CallKind::row_write && call.call.transaction != 0)
      co_await call.check_earlier_writes();
    if (call.work) answer = co_await call.work(call);
  } catch (const std::exception& error) {
    call.state = State::refused;
    pass_.stop(fail(ErrorCode::exhausted, "Internal error: {}", error.what()).error());
    co_return;
  }
  put_answer(call, std::move(answer), {1, ++arrivals_});
  pass_.wake();
}

bool Calls::deliver_recorded() {
  CallEnd* stored = pass_.cursor.peek<CallEnd>();
  const auto found =
      stored == nullptr || stored->is_cancelled ? pending_.end() : pending_.find(stored->call);
  if (found == pending_.end()) {
    pass_.diverge(pending_.empty() ? nullptr : pending_.rbegin()->second->step.get(),
                  "waits for an answer");
    return false;
  }
  PendingCall& call = *found->second;
  if (call.state == State::answered) answered_.erase(call.order);
  call.answer = {stored->outcome, *pass_.outline.answer_of(*stored)};
  const std::optional<CallId> kept_from = stored->kept_from;
  pass_.cursor.pop();
  deliver(call, kept_from, StepRecord::Source::replay);
  return true;
}

bool Calls::deliver_kept() {
  if (answered_.empty() || answered_.begin()->first.first > 0) return false;
  deliver_first();
  return true;
}

bool Calls::deliver_fresh() {
  if (answered_.empty()) return false;
  deliver_first();
  return true;
}

void Calls::deliver_first() {
  PendingCall& call = *answered_.extract(answered_.begin()).mapped();
  const auto kept_from =
      call.match.kept == nullptr ? std::nullopt : std::optional(call.match.kept->id);
  pass_.writer.add_answer(
      {.call = call.number, .outcome = call.answer.outcome, .kept_from = kept_from},
      call.answer.bytes);
  if (call.on_recorded) pass_.writer.when_committed(std::move(call.on_recorded));
  // Until this answer is on disk, a crash would leave the write in doubt or the answer lost.
  if (call.could_be_lost() || (call.call.kind == CallKind::paid_read && !kept_from))
    pass_.writer.hurry();
  deliver(call, kept_from,
          kept_from ? StepRecord::Source::earlier_pass : StepRecord::Source::world);
}

void Calls::deliver(PendingCall& call, std::optional<CallId> kept_from, StepRecord::Source source) {
  call.state = State::delivered;
  pass_.checkpoints = 0;
  pass_.earlier.note_answer(kept_from ? call.match.kept : nullptr);
  if (call.step) {
    StepRecord& step = *call.step;
    step.last_source = kept_from ? StepRecord::Source::earlier_pass : source;
    (kept_from ? step.has_kept_answers : step.has_fresh_answers) = true;
    if (!kept_from) {
      step.is_listed = true;
      pass_.earlier.note_change();
    }
    if (call.call.kind == CallKind::commit || call.call.kind == CallKind::rollback)
      transacting_steps_.erase(step.number);

    const Settlement* settled = pass_.outline.settlement_of(kept_from.value_or(call.id()));
    if (settled != nullptr && settled->step_output && call.answer.bytes.empty())
      step.settled_output = settled->step_output;
    if (call.answer.outcome == Outcome::unknown && (call.could_be_lost() || was_interrupted(call)))
      add_doubt(call, call.id(), false);
    if (call.answer.outcome == Outcome::done && !doubts_.empty())
      doubts_.erase({step.slot(), call.call.request});
  }
  call.caller.resume();
}

void Calls::wake(const std::string& awaited_id) {
  for (const auto& [number, call] : pending_) {
    if (call->state == State::asleep && call->awaited_id == awaited_id) return call->woken->set();
  }
  woken_ids_.insert(awaited_id);
}

void Calls::stop_timers() {
  for (const auto& [number, call] : pending_) call->timer.reset();
}

void Calls::wake_all() {
  for (const auto& [number, call] : pending_) {
    if (call->state == State::asleep) call->woken->set();
  }
}

Calls::Summary Calls::summarise() const {
  Summary summary;
  for (const auto& [number, call] : pending_) {
    const CallKind kind = call->call.kind;
    if (call->state == State::asleep && !call->woken->is_set()) {
      summary.has_sleepers = true;
      if (call->wake_at)
        summary.wake_at = std::min(*call->wake_at, summary.wake_at.value_or(*call->wake_at));
      if (!call->awaited_id.empty()) summary.awaited_ids.push_back(call->awaited_id);
      continue;
    }
    const bool is_leftover = call->step && call->step->has_ended;
    if (is_leftover && kind == CallKind::weak_timer) continue;
    (is_leftover ? summary.has_leftovers : summary.has_busy_steps) = true;
    if (call->state != State::working) continue;
    if (kind != CallKind::timer && kind != CallKind::weak_timer)
      summary.has_requests_under_way = true;
    if (call->could_be_lost() || kind == CallKind::paid_read) summary.has_writes_under_way = true;
  }
  return summary;
}

void Calls::note_end(const StepRecord& step) {
  if (!transacting_steps_.empty()) transacting_steps_.erase(step.number);
  // A later attempt takes a finished step over as it is, and so repeats nothing of it.
  if (step.row.status != StepStatus::succeeded || !step.has_calls || doubts_.empty()) return;
  const std::string slot = step.slot();
  auto doubt = doubts_.lower_bound({slot, ""});
  while (doubt != doubts_.end() && doubt->first.first == slot) doubt = doubts_.erase(doubt);
}

void Calls::add_doubt(const PendingCall& call, CallId id, bool is_unanswered) {
  const std::string& request = call.call.request;
  const std::string shown =
      pass_.run.mask().apply(shorten(request, limits::shown_request_chars_max));
  doubts_[{call.step->slot(), request}] = {
      call.step, {id, call.step->row.path, shown, call.step->row.started_at, is_unanswered}};
}

void Calls::add_doubt(const StepRef& step, Doubt doubt) {
  doubts_[{step->slot(), ""}] = {step, std::move(doubt)};
}

void Calls::close() {
  for (const auto& [number, call] : pending_) {
    call->working.cancel();
    if (call->state == State::unstarted && pass_.stop_reason &&
        pass_.stop_reason->code == ErrorCode::in_doubt)
      continue;
    abandon(*call, false);
  }
}

std::vector<Doubt> Calls::take_doubts(Steps& steps) {
  std::vector<Doubt> doubts;
  for (auto& [place, open] : std::exchange(doubts_, {})) {
    open.step->row.status = StepStatus::in_doubt;
    open.step->row.add_details().request = open.doubt.request;
    steps.list(*open.step);
    doubts.push_back(std::move(open.doubt));
  }
  std::ranges::sort(doubts, {}, &Doubt::call);
  return doubts;
}

}  // namespace easel
