#include "worker/runs/earlier_passes.h"

#include <algorithm>

#include "base/id.h"
#include "base/text.h"

namespace easel {
namespace {

bool names_a_block_of(const std::vector<std::string>& keys, std::string_view slot) {
  return !keys.empty() && std::ranges::any_of(split(slot, '/'), [&](std::string_view part) {
    return std::ranges::count(keys, split_once(part, '[').first) > 0;
  });
}

// Of several tries in one slot, the one with the highest rank counts, and of those the last.
auto rank_of(const PastStep& step) {
  const auto count = [&](Outcome outcome) {
    return std::ranges::count_if(step.calls, [&](const PastCall* call) {
      return call->is_write && call->outcome == outcome;
    });
  };
  using Rank = std::tuple<bool, std::ptrdiff_t, std::ptrdiff_t>;
  return step.has_succeeded() ? Rank(true, 0, 0)
                              : Rank(false, count(Outcome::done), count(Outcome::unknown));
}

bool is_in_a_retry_that_passed(const PastStep& step) {
  for (const PastStep* outer = step.parent; outer != nullptr; outer = outer->parent) {
    if (outer->block->role == BlockRole::tries) return outer->has_succeeded();
  }
  return false;
}

// A slot without its rounds.
std::string nesting_of(std::string_view slot) {
  std::string nesting;
  for (const std::string_view part : split(slot, '/'))
    nesting.append(split_once(part, '[').first).append("/");
  return nesting;
}

// Takes the first one with that identity that no call stands for yet. Null if there is none.
PastCall* take_write(std::multimap<std::string_view, PastCall*>& writes,
                     std::string_view identity) {
  for (auto found = writes.lower_bound(identity);
       found != writes.end() && found->first == identity;) {
    PastCall* write = found->second;
    found = writes.erase(found);
    if (!write->is_taken) return write;
  }
  return nullptr;
}

bool is_fresh(const PastCall* call) { return !call->was_kept && (call->answer || call->is_write); }

// A step that was cut short while it only took over old answers knows less than those.
bool adds_anything(const PastStep& step) {
  if (step.is_half_kept) return false;
  const bool was_cut_short =
      step.status == StepStatus::running || step.status == StepStatus::cancelled;
  return !was_cut_short || std::ranges::any_of(step.calls, is_fresh);
}

}  // namespace

EarlierPasses::EarlierPasses(std::span<const Batches> generations, const JournalOutline& outline)
    : outline_(outline) {
  const std::vector<PassStart>& starts = outline.passes;
  if (starts.size() == 1) return;
  std::uint32_t present_attempt = 0;
  for (std::uint32_t number = 1; number < starts.size(); ++number) {
    if (!starts[number].is_restart) present_attempt = number;
    if (starts[number].repeats_doubts) forgives_from_ = number;
  }

  EntryReader reader(generations);
  while (!std::holds_alternative<PassStart>(reader.next().value())) {
  }
  for (std::uint32_t number = 0; number + 1 < starts.size(); ++number) {
    PastPass& pass =
        passes_.emplace_back(reader, outline, number, number >= present_attempt, forgives_from_);
    for (PastStep& step : pass.steps)
      step.is_of_this_run = starts[number].run_id == starts.back().run_id;
    take_in(pass);
    if (turns_ == nullptr || std::ranges::any_of(pass.calls, [](const PastCall& call) {
          return call.answer != nullptr;
        }))
      turns_ = &pass.first_turns;
    forget(starts[number + 1].rerun);
  }

  for (const auto* steps : {&by_slot_, &by_path_}) {
    for (const auto& [place, step] : *steps) index(*step);
  }
}

void EarlierPasses::index(PastStep& step) {
  known_blocks_.insert(name_of(*step.block));
  const std::string bare_slot = bare_slot_of(step);
  if (!step.is_exact) slots_by_bare_slot_.emplace(bare_slot, step.slot);
  for (PastCall* call : step.calls) {
    // A server may remember a refusal by its key, and a resume may have another item in that round.
    const bool is_key_used = is_outstanding(*call) || !step.is_of_this_run;
    if (is_key_used && !call->start.key.empty()) used_keys_.insert(call->start.key);
    if (!is_outstanding(*call)) continue;
    BlockWrites& writes = writes_of(*step.block);
    writes.by_nesting[nesting_of(bare_slot)].push_back(call);
    if (call->start.kind == CallKind::commit) continue;
    writes.by_identity.emplace(call->identity(), call);
    all_writes_.emplace(call->identity(), call);
  }
}

void EarlierPasses::take_in(PastPass& pass) {
  for (PastCall& call : pass.calls) {
    if (call.start.kind == CallKind::turn || pass.steps.at(call.start.step - 1).is_half_kept)
      continue;
    // A write that was taken over is known by its newest copy.
    if (const auto older = writes_by_id_.find(call.id); older != writes_by_id_.end()) {
      older->second->is_taken = true;
      call.is_write = true;
      // A transaction that was put around it afterwards cannot take it back.
      if (call.start.kind != CallKind::commit) call.is_rolled_back = false;
    }
    if (call.is_write) writes_by_id_[call.id] = &call;
  }

  std::unordered_map<std::string_view, PastStep*> best;
  for (PastStep& step : pass.steps) {
    PastStep*& chosen = best[step.is_exact ? step.path : step.slot];
    if (chosen == nullptr || rank_of(step) >= rank_of(*chosen)) chosen = &step;
  }
  for (PastStep& step : pass.steps) {
    if (best.at(step.is_exact ? step.path : step.slot) == &step) replace(step);
  }

  decltype(spares_by_slot_) spares;
  for (PastStep& step : pass.steps) {
    if (!step.is_exact && best.at(step.slot) != &step && is_in_a_retry_that_passed(step))
      spares[step.slot].push_back(&step);
  }
  spares.merge(spares_by_slot_);
  spares_by_slot_ = std::move(spares);
}

void EarlierPasses::replace(PastStep& step) {
  auto& steps = by_path_.contains(step.path) ? by_path_ : by_slot_;
  const auto older = steps.find(&steps == &by_path_ ? step.path : step.slot);
  if (older != steps.end()) {
    PastStep& replaced = *older->second;
    if (!adds_anything(step)) {
      // Its copies of the writes are not used after all.
      for (const PastCall* copy : step.calls) {
        const auto original = std::ranges::find(replaced.calls, copy->id, &PastCall::id);
        if (original == replaced.calls.end() || !copy->is_write) continue;
        (*original)->is_taken = false;
        writes_by_id_[copy->id] = *original;
      }
      return;
    }
    // A write counts even if the later step did not come to it.
    const bool has_written = std::ranges::any_of(
        step.calls, [](const PastCall* call) { return call->is_write && is_fresh(call); });
    for (PastCall* call : replaced.calls) {
      if (is_outstanding(*call) && (call->outcome == Outcome::done || !has_written))
        step.calls.push_back(call);
    }
    steps.erase(older);
  }
  (step.is_exact ? by_path_[step.path] : by_slot_[step.slot]) = &step;
}

void EarlierPasses::forget(const std::vector<std::string>& keys) {
  if (keys.empty()) return;
  std::erase_if(spares_by_slot_,
                [&](const auto& spare) { return names_a_block_of(keys, spare.first); });
  // A step inside a committed transaction can run again only if the whole transaction does.
  std::set<std::string> transactions;
  for (const auto& [slot, step] : by_slot_) {
    if (!step->is_committed || !names_a_block_of(keys, slot)) continue;
    for (const PastStep* outer = step; outer != nullptr; outer = outer->parent) {
      if (outer->block->role == BlockRole::transaction) transactions.insert(outer->slot);
    }
  }
  for (auto place = by_slot_.begin(); place != by_slot_.end();) {
    PastStep& step = *place->second;
    for (const PastStep* outer = &step; outer != nullptr; outer = outer->parent) {
      if (!transactions.contains(outer->slot)) continue;
      step.is_committed = false;
      step.is_rolled_back = true;
      for (PastCall* call : step.calls) call->is_rolled_back = call->start.transaction != 0;
    }
    place = names_a_block_of(keys, step.slot) ? by_slot_.erase(place) : std::next(place);
  }
}

bool EarlierPasses::is_outstanding(const PastCall& call) const {
  return call.is_write && !call.is_taken && !call.is_rolled_back && call.outcome != Outcome::failed;
}

const PastStep* EarlierPasses::take_step(const StepRecord& step) {
  if (const auto exact = by_path_.extract(step.row.path)) return exact.mapped();
  const std::string slot = step.slot();
  if (const auto best = by_slot_.extract(slot)) return best.mapped();
  if (const auto spares = spares_by_slot_.find(slot);
      spares != spares_by_slot_.end() && !spares->second.empty()) {
    const PastStep* spare = spares->second.front();
    spares->second.pop_front();
    return spare;
  }
  // An edit may have put the block into a `retry` or a transaction, or taken it out.
  const auto [first, end] = slots_by_bare_slot_.equal_range(bare_slot_of(step));
  for (const auto& [bare_slot, old_slot] : std::ranges::subrange(first, end)) {
    if (const auto moved = by_slot_.extract(old_slot)) return moved.mapped();
  }
  return nullptr;
}

void EarlierPasses::begin(StepRecord& step) {
  if (passes_.empty()) return;
  const PastStep* past = take_step(step);
  if (past == nullptr) return note_change();
  step.earlier.emplace(*past, past->block->fingerprint != step.block->fingerprint);
  if (step.earlier->is_edited()) note_change();
}

void EarlierPasses::end(const StepRecord& step) {
  if (!step.earlier) return;
  for (const PastCall* call : step.earlier->past().calls) {
    if (is_outstanding(*call) && !step.earlier->has_gone_past(*call))
      writes_of(*step.block).passed.push_back(call);
  }
}

EarlierPasses::Match EarlierPasses::match(StepRecord& step, const CallStart& call,
                                          bool is_repeatable) {
  if (passes_.empty()) return {};
  if (call.kind == CallKind::begin) begin_transaction(step, call.transaction);
  const Match found = find_match(step, call, is_repeatable);
  if (call.transaction != 0 && call.kind != CallKind::commit && found.kept != nullptr &&
      found.kept->is_write)
    enclosed_writes_[slots_by_transaction_.at(call.transaction)].emplace_back(step.block,
                                                                              found.kept);
  return found;
}

void EarlierPasses::begin_transaction(const StepRecord& step, CallNumber number) {
  const std::string& slot = slots_by_transaction_[number] = step.slot();
  for (const auto& [block, write] : std::exchange(enclosed_writes_[slot], {})) {
    write->is_taken = false;
    writes_of(*block).by_identity.emplace(write->identity(), write);
  }
}

EarlierPasses::Match EarlierPasses::find_match(StepRecord& step, const CallStart& call,
                                               bool is_repeatable) {
  if (PastCall* own = step.earlier ? step.earlier->find_call(call.fingerprint) : nullptr) {
    own->is_taken = true;
    if (own->is_write) step.earlier->note_reached(*own);
    const bool must_ask_again =
        call.kind == CallKind::gate && has_changed_ && !step.earlier->past().is_exact;
    if (step.earlier->keeps(*own) && !must_ask_again) return {.kept = own};
    if (own->is_write) return judge_write(*own, is_repeatable);
  }
  if (always_writes(call.kind) || call.kind == CallKind::statement) {
    // A new block may be an old one that was deleted and added again.
    auto& writes = known_blocks_.contains(name_of(*step.block)) ? writes_of(*step.block).by_identity
                                                                : all_writes_;
    const std::string& identity = call.identity.empty() ? call.fingerprint : call.identity;
    if (PastCall* write = take_write(writes, identity)) return judge_write(*write, is_repeatable);
    if (PastCall* stand_in = find_stand_in(step, call)) {
      stand_in->is_taken = true;
      return {.kept = stand_in, .is_for_another_request = true};
    }
  }
  return {};
}

EarlierPasses::Match EarlierPasses::judge_write(PastCall& write, bool is_repeatable) const {
  write.is_taken = true;
  if (write.outcome == Outcome::done) return {.kept = &write};
  const bool may_repeat =
      write.outcome == Outcome::failed || is_repeatable || write.id.pass < forgives_from_;
  return may_repeat ? Match{.repeated = &write} : Match{.in_doubt = &write};
}

std::string EarlierPasses::choose_key(const StepRecord& step, const Match& match,
                                      const std::string& usual) {
  if (passes_.empty()) return usual;
  const PastCall* same = match.kept != nullptr ? match.kept : match.repeated;
  if (same != nullptr && !same->start.key.empty()) return chosen_keys_[usual] = same->start.key;
  // A later try of a `retry` block is for the same item.
  if (const auto chosen = chosen_keys_.find(usual); chosen != chosen_keys_.end())
    return chosen->second;
  if (!step.is_in_a_loop || !used_keys_.contains(usual)) return usual;
  return chosen_keys_[usual] = uuid_from(fmt::format("{} {}", usual, passes_.size()));
}

// Outside any loop, a step that made one write and succeeded has done its job, whatever it would
// send now. There is no other item for which that write could be taken.
PastCall* EarlierPasses::find_stand_in(const StepRecord& step, const CallStart& call) {
  if (!step.earlier || step.is_in_a_loop || !step.earlier->past().has_succeeded()) return nullptr;
  PastCall* only = nullptr;
  for (PastCall* past : step.earlier->past().calls) {
    if (!past->is_write && past->start.transaction == 0) continue;
    if (only != nullptr) return nullptr;
    only = past;
  }
  const bool is_a_write = always_writes(call.kind) || call.transaction != 0;
  const bool fits = only != nullptr && is_a_write && only->start.kind == call.kind &&
                    !only->is_taken && only->outcome == Outcome::done;
  return fits ? only : nullptr;
}

const PastCall* EarlierPasses::find_unmatched_write(StepRecord& step, bool has_idempotency_key) {
  if (passes_.empty()) return nullptr;
  // A key goes by the round, so with another item in that round it would hide a new write.
  const bool has_keys_by_round = (has_idempotency_key || step.uses_its_key) && step.is_in_a_loop;
  if (step.is_repeatable && !has_keys_by_round) return nullptr;
  const auto stands_in_the_way = [&](const PastCall* call) {
    if (!is_outstanding(*call)) return false;
    return call->outcome == Outcome::done || has_keys_by_round ||
           (call->id.pass >= forgives_from_ && !has_idempotency_key);
  };

  const auto first_in_the_way = [&](std::deque<const PastCall*>& calls) {
    while (!calls.empty() && !stands_in_the_way(calls.front())) calls.pop_front();
    return calls.empty() ? nullptr : calls.front();
  };

  BlockWrites& writes = writes_of(*step.block);
  if (const PastCall* passed = first_in_the_way(writes.passed)) return passed;
  // After an edit that has moved the block, the places of its old writes may never come.
  const std::string nesting = nesting_of(bare_slot_of(step));
  for (auto& [other, calls] : writes.by_nesting) {
    if (const PastCall* moved = other == nesting ? nullptr : first_in_the_way(calls)) return moved;
  }
  if (!step.earlier) return nullptr;
  return step.earlier->find_write_ahead(stands_in_the_way);
}

PastCall* EarlierPasses::find_turn(std::int64_t checkpoint) const {
  if (turns_ == nullptr) return nullptr;
  const auto found = turns_->find(checkpoint);
  return found == turns_->end() ? nullptr : found->second;
}

std::size_t EarlierPasses::count_reruns(std::string_view slot) const {
  return std::ranges::count_if(
      outline_.passes, [&](const PassStart& pass) { return names_a_block_of(pass.rerun, slot); });
}

}  // namespace easel
