#pragma once

#include <deque>

#include "worker/runs/journal_outline.h"

namespace easel {

struct PastCall;
struct PastStep;

// The turns that ended between two answers, by their checkpoint.
using PastTurns = std::map<std::int64_t, PastCall*>;

// A call of an earlier pass.
struct PastCall {
  const std::string& identity() const {
    return start.identity.empty() ? start.fingerprint : start.identity;
  }

  CallStart start;
  CallId id;  // of the call that really made it, which may be in a still earlier pass
  std::int64_t position = 0;
  std::pair<std::int64_t, std::int64_t> order;  // in which kept answers are given
  SharedAnswer answer;                          // null if it got none
  Outcome outcome = Outcome::unknown;
  PastTurns next_turns;
  bool is_write = false;  // it went out, other than as a part of a transaction
  bool was_kept = false;
  bool is_settled = false;
  bool is_rolled_back = false;
  bool is_taken = false;  // it stands for one call at most
};

// A step of an earlier pass.
struct PastStep {
  bool has_succeeded() const { return status == StepStatus::succeeded && !is_rolled_back; }

  const BlockEntry* block = nullptr;
  PastStep* parent = nullptr;
  std::int64_t round = 0;
  std::int64_t row = 0;
  std::string path;
  std::string slot;
  StepStatus status = StepStatus::running;
  bool has_children = false;
  bool is_of_this_run = false;
  // Only restarts have followed it, so it is to come out just as it did, failures included.
  bool is_exact = false;
  bool is_rolled_back = false;
  bool is_committed = false;  // it is a transaction that has committed, or is inside one
  // It is inside a transaction that this pass only began to take over.
  bool is_half_kept = false;

  std::vector<PastCall*> calls;
  std::vector<std::pair<std::int64_t, ClockReading>> clock;  // each with its position
  std::vector<std::pair<std::int64_t, Reading>> readings;
  std::int64_t clock_reads = 0;
};

// One pass of a journal, read from its entries. What it holds does not move.
struct PastPass {
  // It reads up to the next PassStart, and that too. `forgives_from` is the pass before which a
  // person has chosen to repeat every write in doubt.
  PastPass(EntryReader& reader, const JournalOutline& outline, std::uint32_t number, bool is_exact,
           std::uint32_t forgives_from);
  PastPass(const PastPass&) = delete;

  std::deque<BlockEntry> blocks;
  std::deque<PastStep> steps;
  std::deque<PastCall> calls;
  PastTurns first_turns;  // before any answer

 private:
  void add(StepStart& start, bool is_exact);
  void apply_settlements(const JournalOutline& outline);
  void judge_transactions(std::uint32_t forgives_from);
};

// A step's slot without the `retry` blocks and transactions around it.
template <class AnyStep>
std::string bare_slot_of(const AnyStep& step) {
  std::string slot = step.block->key;
  for (const AnyStep* inner = &step; inner->parent; inner = &*inner->parent) {
    const BlockEntry& outer = *inner->parent->block;
    if (outer.role == BlockRole::plain)
      slot = fmt::format("{}[{}]/{}", outer.key, inner->round, slot);
  }
  return slot;
}

}  // namespace easel
