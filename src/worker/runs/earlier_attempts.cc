#include "worker/runs/earlier_attempts.h"

#include <algorithm>
#include <array>

#include "runtime/engine/block_type.h"
#include "worker/runs/outcome.h"

namespace easel {
namespace {

Nesting nesting_of(const Step& step) { return step.node.block_type->nesting; }

bool has_changed(const Step& step, const Json& start_facts) {
  return text_member(start_facts, "fingerprint") != step.node.fingerprint;
}

bool have_same_result(const Entry& left, const Entry& right) {
  const auto result = [](const Entry& entry) {
    return entry.facts.contains("shown") ? text_member(entry.facts, "shown") : entry.output;
  };
  const auto is_same = [&](const char* name) {
    return member(left.facts, name) == member(right.facts, name);
  };
  return result(left) == result(right) && left.changes == right.changes &&
         !right.facts.contains("isTooLongToShow") &&
         std::ranges::all_of(std::array{"status", "handle", "branch"}, is_same);
}

Divergence lookup(const std::map<std::string, Divergence>& known, const std::string& path) {
  const auto found = known.find(path);
  return found == known.end() ? Divergence::none : found->second;
}

void raise(Divergence& known, Divergence divergence) { known = std::max(known, divergence); }

}  // namespace

Result<> EarlierAttempts::add(Run& run, History history) {
  Attempt attempt{std::move(history), TRY(Heap::make(run))};
  const History& past = attempt.history;
  attempt.outputs = TRY(attempt.heap.inherit(past));
  bool got_further = false;
  for (const auto& [number, step] : past.steps()) {
    if (step.is_dropped) continue;
    const Json& start = past.start_facts(step);
    const bool succeeded = past.status(step) == "succeeded";
    StepNumber& best =
        attempt.by_slot[text_member(start, start.contains("slot") ? "slot" : "path")];
    if (succeeded || best == 0 || past.status(past.steps().at(best)) != "succeeded") best = number;
    got_further = got_further ||
                  (succeeded && !step.has_children && !flag_member(past.end_facts(step), "isKept"));
  }
  for (std::size_t position = 0; position < past.entries().size(); ++position) {
    const Entry& entry = past.entries()[position];
    if (entry.changes.empty() || !past.counts(position)) continue;
    for (StepNumber outer = entry.step; outer != 0; outer = past.steps().at(outer).parent) {
      if (outer == entry.step ||
          flag_member(past.start_facts(past.steps().at(outer)), "isTransaction"))
        attempt.changes_within.emplace(outer, position);
    }
  }
  for (Attempt& older : attempts_) older.is_outdated = older.is_outdated || got_further;
  attempts_.push_front(std::move(attempt));
  return {};
}

std::optional<EarlierAttempts::Match> EarlierAttempts::find(const Step& step) {
  const std::string slot = slot_of(step);
  std::optional<Match> newest;
  for (Attempt& attempt : attempts_) {
    const auto found = attempt.by_slot.find(slot);
    if (found == attempt.by_slot.end()) continue;
    const Match match{&attempt, found->second, &attempt.history.steps().at(found->second)};
    const bool succeeded = attempt.history.status(*match.record) == "succeeded";
    // An effect counts even if later attempts never came to it. One that was rerun and failed does
    // not.
    if (succeeded && (!newest || (match.record->has_effect && !newest->record->has_effect)))
      return match;
    if (!newest) newest = match;
  }
  return newest;
}

bool EarlierAttempts::is_rerun(const Step& step, const Match& match) const {
  for (const Step* outer = &step; outer != nullptr; outer = outer->frame.parent) {
    if (rerun_.contains(outer->node.key)) return true;
  }
  if (nesting_of(step) != Nesting::transaction || rerun_.empty()) return false;
  // A step inside a transaction can run again only if the whole transaction does.
  const History& history = match.attempt->history;
  const std::string inside = text_member(history.start_facts(*match.record), "path") + '[';
  return std::ranges::any_of(history.steps(), [&](const auto& other) {
    const Json& start = history.start_facts(other.second);
    return text_member(start, "path").starts_with(inside) &&
           rerun_.contains(text_member(start, "key"));
  });
}

bool EarlierAttempts::is_still_good(const Step& step, const Match& match) const {
  const Divergence tolerated =
      step.node.block_type->asks_a_person ? Divergence::none : Divergence::redone;
  return !match.attempt->is_outdated && step.frame.transaction == nullptr &&
         !has_changed(step, match.attempt->history.start_facts(*match.record)) &&
         divergence_before(step) <= tolerated;
}

Result<std::optional<EarlierAttempts::Kept>> EarlierAttempts::take(const Step& step) {
  const std::optional<Match> match = find(step);
  if (!match) return std::nullopt;
  Attempt& attempt = *match->attempt;
  const History& history = attempt.history;
  const StepRecord& record = *match->record;
  if (has_changed(step, history.start_facts(record))) changed_.insert(step.path());
  if (history.status(record) != "succeeded" || is_rerun(step, *match)) return std::nullopt;

  if (flag_member(history.end_facts(record), "didNothing")) return std::nullopt;
  // A flow file may give a key to another block. That write may now have another key, or none.
  if (const std::string& type = text_member(history.start_facts(record), "type");
      record.has_effect && type != step.node.type) {
    return fail(ErrorCode::exhausted,
                "this key was a {} block, whose write succeeded, and is now a {} block. Give the "
                "write its key back, or name {} in rerun.",
                type, step.node.type, step.node.key);
  }

  // A block with others inside it runs, and they are judged one by one.
  const bool is_committed = record.has_effect && nesting_of(step) == Nesting::transaction;
  const bool is_kept =
      record.has_children ? is_committed : record.has_effect || is_still_good(step, *match);
  if (!is_kept) return std::nullopt;
  const auto [first, last] = attempt.changes_within.equal_range(match->number);
  for (auto change = first; change != last; ++change) TRY(attempt.heap.reapply(change->second));

  const Json& old_facts = history.end_facts(record);
  Json facts = {{"isKept", true}, {"hasEffect", record.has_effect}};
  for (const char* name : {"fullResult", "error"}) {
    if (old_facts.contains(name)) facts[name] = old_facts.at(name);
  }
  if (!record.warnings.empty()) facts["warnings"] = record.warnings;
  return Kept{read_outcome(old_facts, step, attempt.outputs[record.end.value()]).value(),
              std::move(facts)};
}

Result<std::optional<Value>> EarlierAttempts::take_part(const Step& step, const std::string& name) {
  const std::optional<Match> match = find(step);
  if (!match || !match->record->parts.contains(name) || is_rerun(step, *match)) return std::nullopt;
  const auto [position, has_effect] = match->record->parts.at(name);
  // A loop's later tests depend on its earlier rounds.
  const bool is_good =
      is_still_good(step, *match) &&
      (nesting_of(step) == Nesting::none || lookup(in_step_, step.path()) != Divergence::different);
  if (!has_effect && !is_good) return std::nullopt;
  TRY(match->attempt->heap.reapply(position));
  return match->attempt->outputs[position];
}

Divergence EarlierAttempts::divergence_before(const Step& step) const {
  Divergence divergence = Divergence::none;
  for (const Step* inner = &step; inner != nullptr; inner = inner->frame.parent) {
    const std::string chain = inner->frame.path();
    if (rules_of(inner->frame.plan.kind).is_dag) {
      for (const Node* before : inner->node.predecessors)
        raise(divergence, lookup(after_step_, chain + before->key));
    } else {
      raise(divergence, lookup(in_chain_, chain));
    }
    const Step* outer = inner->frame.parent;
    if (outer == nullptr) break;
    if (changed_.contains(outer->path())) return Divergence::different;
    if (nesting_of(*outer) == Nesting::rounds) raise(divergence, lookup(in_step_, outer->path()));
  }
  return divergence;
}

Divergence EarlierAttempts::judge(const Step& step, const Entry& end) {
  const std::string path = step.path();
  Divergence divergence = std::max(divergence_before(step), lookup(in_step_, path));
  if (changed_.contains(path)) raise(divergence, Divergence::redone);
  if (flag_member(end.facts, "isKept") || end.facts.at("status") == "skipped") return divergence;

  const std::optional<Match> match = find(step);
  if (!match || !match->record->end ||
      !have_same_result(match->attempt->history.entries()[*match->record->end], end))
    return Divergence::different;
  return std::max(divergence, match->record->has_children ? Divergence::none : Divergence::redone);
}

void EarlierAttempts::note_end(const Step& step, Divergence divergence) {
  // Each result is taken over once. A later try does the work.
  for (Attempt& attempt : attempts_) attempt.by_slot.erase(slot_of(step));
  if (divergence == Divergence::none) return;
  after_step_[step.path()] = divergence;
  raise(in_chain_[step.frame.path()], divergence);
  if (step.frame.parent != nullptr) raise(in_step_[step.frame.parent->path()], divergence);
}

std::string slot_of(const Step& step) {
  const Step* outer = step.frame.parent;
  if (outer == nullptr) return step.node.key;
  const bool is_a_try =
      nesting_of(*outer) == Nesting::tries || nesting_of(*outer) == Nesting::transaction;
  return fmt::format("{}[{}]/{}", slot_of(*outer), is_a_try ? 0 : step.frame.round, step.node.key);
}

}  // namespace easel
