#include "worker/runs/past_pass.h"

namespace easel {

PastPass::PastPass(EntryReader& reader, const JournalOutline& outline, std::uint32_t number,
                   bool is_exact, std::uint32_t forgives_from) {
  const auto step_of = [this](StepNumber step) -> PastStep& { return steps.at(step - 1); };
  const auto note_reads = [&](StepNumber step, std::int64_t reads) {
    step_of(step).clock_reads = std::max(step_of(step).clock_reads, reads);
  };
  // A later pass's answers come first, since an older one adds only what that did not reach.
  const std::int64_t rank = -static_cast<std::int64_t>(number) - 1;

  PastTurns* turns = &first_turns;
  std::int64_t checkpoint = 0;

  for (std::int64_t position = 0;; ++position) {
    std::optional<Entry> entry = reader.next();
    if (!entry || std::holds_alternative<PassStart>(*entry)) break;
    if (auto* block = std::get_if<BlockEntry>(&*entry)) {
      blocks.push_back(std::move(*block));
    } else if (auto* step_start = std::get_if<StepStart>(&*entry)) {
      add(*step_start, is_exact);
    } else if (const auto* step_end = std::get_if<StepEnd>(&*entry)) {
      step_of(step_end->step).status = step_end->status;
      note_reads(step_end->step, step_end->clock_reads);
    } else if (auto* start = std::get_if<CallStart>(&*entry)) {
      const CallId id{number, static_cast<CallNumber>(calls.size() + 1)};
      PastCall& call = calls.emplace_back(PastCall{
          .start = std::move(*start), .id = id, .position = position, .order = {rank, position}});
      if (call.start.kind == CallKind::turn) {
        (*turns)[checkpoint] = &call;
        continue;
      }
      note_reads(call.start.step, call.start.clock_reads);
      step_of(call.start.step).calls.push_back(&call);
    } else if (auto* end = std::get_if<CallEnd>(&*entry); end != nullptr && !end->is_cancelled) {
      PastCall& call = calls.at(end->call - 1);
      call.answer = outline.answer_of(*end);
      call.outcome = end->outcome;
      call.order = {rank, position};
      call.was_kept = end->kept_from.has_value();
      call.id = end->kept_from.value_or(call.id);
      turns = &call.next_turns;
    } else if (const auto* turn_end = std::get_if<TurnEnd>(&*entry)) {
      checkpoint = turn_end->checkpoint;
    } else if (const auto* intent = std::get_if<WriteIntent>(&*entry)) {
      calls.at(intent->call - 1).is_write = true;
    } else if (const auto* clock = std::get_if<ClockReading>(&*entry)) {
      step_of(clock->step).clock.emplace_back(position, *clock);
      note_reads(clock->step, clock->read);
    } else if (auto* reading = std::get_if<Reading>(&*entry)) {
      step_of(reading->step).readings.emplace_back(position, std::move(*reading));
    }
  }
  apply_settlements(outline);
  judge_transactions(forgives_from);
}

void PastPass::add(StepStart& start, bool is_exact) {
  PastStep& step = steps.emplace_back(PastStep{.block = &blocks.at(start.block),
                                               .round = start.round,
                                               .row = start.row,
                                               .is_exact = is_exact});
  step.path = step.slot = step.block->key;
  if (start.parent == 0) return;
  step.parent = &steps.at(start.parent - 1);
  step.parent->has_children = true;
  const bool is_a_try = step.parent->block->role != BlockRole::plain;
  step.path = fmt::format("{}[{}]/{}", step.parent->path, step.round, step.block->key);
  step.slot =
      fmt::format("{}[{}]/{}", step.parent->slot, is_a_try ? 0 : step.round, step.block->key);
}

void PastPass::apply_settlements(const JournalOutline& outline) {
  for (PastCall& call : calls) {
    const Settlement* settlement = outline.settlement_of(call.id);
    if (settlement == nullptr ||
        (call.answer && call.outcome != Outcome::unknown && !call.answer->empty()))
      continue;
    call.outcome = settlement->outcome;
    call.is_settled = true;
    // A step that has dealt with the failure gets the failure again.
    const PastStep& step = steps.at(call.start.step - 1);
    if (call.answer && (step.is_exact || step.status == StepStatus::succeeded)) continue;
    call.answer = settlement->outcome == Outcome::done
                      ? std::make_shared<const std::string>(settlement->answer)
                      : nullptr;
  }
}

void PastPass::judge_transactions(std::uint32_t forgives_from) {
  struct Transaction {
    bool was_kept = false;
    bool is_committed = false;
    bool is_closed = false;
    bool stands = false;  // its answers count
  };
  std::map<CallNumber, Transaction> transactions;
  for (const PastCall& call : calls) {
    if (call.start.transaction == 0) continue;
    Transaction& transaction = transactions[call.start.transaction];
    if (call.start.kind == CallKind::begin) transaction.was_kept = call.was_kept;
    if (call.start.kind != CallKind::commit && call.start.kind != CallKind::rollback) continue;
    transaction.is_closed = transaction.is_closed || call.answer != nullptr;
    // A commit in doubt counts, so that a later pass comes to it again and stops there.
    const bool is_in_doubt =
        call.is_write && call.outcome == Outcome::unknown && call.id.pass >= forgives_from;
    // One that has only read is asked again, as any read is.
    const bool has_written = call.is_write || call.was_kept;
    if (call.start.kind == CallKind::commit)
      transaction.is_committed = has_written && (call.outcome == Outcome::done || is_in_doubt);
  }

  // A step comes after the one that it is inside.
  std::map<const PastStep*, std::vector<const Transaction*>> tries;
  for (PastStep& step : steps) {
    for (const PastCall* call : step.calls) {
      if (call->start.kind != CallKind::begin) continue;
      Transaction& transaction = transactions.at(call->start.transaction);
      const bool is_own_sql = step.block->role != BlockRole::transaction;
      const bool is_over = transaction.is_closed || step.status != StepStatus::running;
      transaction.stands = transaction.is_committed || (step.is_exact && is_over) ||
                           (is_own_sql && step.status == StepStatus::succeeded);
      tries[&step].push_back(&transaction);
    }

    const Transaction* deciding = nullptr;
    if (step.block->role == BlockRole::transaction && tries.contains(&step)) {
      deciding = tries[&step].back();
    } else if (step.parent != nullptr && step.parent->block->role == BlockRole::transaction) {
      deciding = tries.at(step.parent).at(step.round);
    }
    if (deciding != nullptr) {
      step.is_committed = deciding->is_committed;
      step.is_rolled_back = !deciding->stands;
      step.is_half_kept = deciding->was_kept && !deciding->stands;
    } else if (step.parent != nullptr) {
      step.is_committed = step.parent->is_committed;
      step.is_rolled_back = step.parent->is_rolled_back;
      step.is_half_kept = step.parent->is_half_kept;
    }
  }
  for (PastCall& call : calls)
    call.is_rolled_back =
        call.start.transaction != 0 && !transactions.at(call.start.transaction).stands;
}

}  // namespace easel
