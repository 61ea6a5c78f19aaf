#include "worker/runs/journal_outline.h"

#include <algorithm>

namespace easel {

JournalOutline::JournalOutline(std::span<const Batches> generations) {
  EntryReader reader(generations);
  CallNumber calls = 0;
  while (std::optional<Entry> entry = reader.next()) {
    if (auto* pass = std::get_if<PassStart>(&*entry)) {
      passes.push_back(std::move(*pass));
      unfinished_transactions.clear();
      failed_checks.clear();
      closed_by_.clear();
      calls = 0;
    } else if (const auto* step = std::get_if<StepEnd>(&*entry)) {
      std::erase_if(unfinished_transactions,
                    [&](const auto& open) { return open.second.step == step->step; });
    } else if (auto* start = std::get_if<CallStart>(&*entry)) {
      add(*start, ++calls);
    } else if (auto* end = std::get_if<CallEnd>(&*entry)) {
      add(*end);
    } else if (auto* intent = std::get_if<WriteIntent>(&*entry)) {
      settlements.erase(id_of(intent->call));
      open_writes[id_of(intent->call)] = std::move(intent->commit_mark);
    } else if (auto* settlement = std::get_if<Settlement>(&*entry)) {
      settle(std::move(*settlement));
    } else if (const auto* failure = std::get_if<LocalFailure>(&*entry)) {
      failed_checks.insert(failure->check);
    }
  }
}

void JournalOutline::add(CallStart& start, CallNumber number) {
  if (start.kind == CallKind::begin) unfinished_transactions[number] = {start.step};
  if (start.kind != CallKind::commit && start.kind != CallKind::rollback) return;
  closed_by_[number] = start.transaction;
  const auto open = unfinished_transactions.find(start.transaction);
  if (start.kind == CallKind::commit && open != unfinished_transactions.end())
    open->second.commit = number;
}

void JournalOutline::add(CallEnd& end) {
  if (end.is_cancelled) return;
  if (const auto closed = closed_by_.extract(end.call))
    unfinished_transactions.erase(closed.mapped());
  if (end.outcome != Outcome::unknown) open_writes.erase(id_of(end.call));
  if (!end.digest.empty() && !end.answer.empty())
    large_answers[end.digest] = std::make_shared<const std::string>(std::move(end.answer));
}

void JournalOutline::settle(Settlement settlement) {
  if (!settlement.heap_path.empty()) {
    heap_settlements[settlement.heap_path] = settlement;
    return;
  }
  open_writes.erase(settlement.call);
  settlements[settlement.call] = std::move(settlement);
}

const Settlement* JournalOutline::settlement_of(CallId call) const {
  const auto found = settlements.find(call);
  return found == settlements.end() ? nullptr : &found->second;
}

SharedAnswer JournalOutline::answer_of(CallEnd& end) const {
  return end.digest.empty() ? std::make_shared<const std::string>(std::move(end.answer))
                            : large_answers.at(end.digest);
}

bool JournalOutline::has_lost_a_transaction() const {
  return std::ranges::any_of(unfinished_transactions, [this](const auto& open) {
    const CallId commit = id_of(open.second.commit);
    const Settlement* settlement = settlement_of(commit);
    return settlement == nullptr ? !open_writes.contains(commit)
                                 : settlement->outcome != Outcome::done;
  });
}

}  // namespace easel
