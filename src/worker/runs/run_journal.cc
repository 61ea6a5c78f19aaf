#include "worker/runs/run_journal.h"

#include <algorithm>

#include "runtime/engine/block_type.h"
#include "runtime/engine/runtime.h"
#include "worker/runs/outcome.h"

namespace easel {
namespace {

using Unkeepable = Heap::Unkeepable;

// True if it holds for the step or for one that it is inside.
bool holds_around(const Step& step, bool (*test)(const Step&)) {
  return test(step) || (step.frame.parent != nullptr && holds_around(*step.frame.parent, test));
}

bool has_neighbours(const Step& step) {
  const Step* outer = step.frame.parent;
  return rules_of(step.frame.plan.kind).is_dag ||
         (outer != nullptr && outer->node.block_type->nesting == Nesting::branches);
}

bool is_repeatable(const Step& step) {
  return holds_around(step, [](const Step& outer) { return outer.node.is_repeatable; });
}

Failure in_doubt() {
  return fail(ErrorCode::in_doubt,
              "it was interrupted while it wrote outside the run, so that write is in doubt. Check "
              "it, and any other in_doubt step. retry_run with mode resume makes it again, and "
              "\"repeatable\": true on the block allows that unasked.");
}

}  // namespace

// Lives in the frame of the step's task.
struct RunJournal::OpenStep {
  OpenStep(RunJournal& owner, const Step& opened, Replay::Past past)
      : journal(owner), step(opened), started_at(past.started_at), parts(std::move(past.parts)) {
    step.ordinal = past.number;
    journal.open_[step.ordinal] = this;
    if (step.frame.parent == nullptr) return;
    parent = journal.open_.at(step.frame.parent->ordinal);
    ++parent->open_children;
  }
  OpenStep(const OpenStep&) = delete;
  ~OpenStep() {
    journal.open_.erase(step.ordinal);
    if (parent != nullptr) --parent->open_children;
    if (!has_ended && has_intent && !is_repeatable(step)) journal.has_cancelled_write_ = true;
    if (!has_ended && !journal.is_closed_)
      journal.writer_.add(
          {Entry::Type::end, step.ordinal, {{"status", "cancelled"}, {"ms", age()}}});
  }

  std::int64_t age() const { return (wall_time() - started_at).count(); }

  RunJournal& journal;
  const Step& step;
  Timestamp started_at;
  std::map<std::string, Value> parts;
  OpenStep* parent = nullptr;
  std::size_t open_children = 0;
  Json notes = Json::object();      // for its next entry
  std::optional<Error> unkeepable;  // what it left in a variable on its way
  bool has_intent = false;          // since its last result
  bool is_waiting = false;
  bool has_ended = false;
};

RunJournal::RunJournal(Run& run, Heap heap, JournalWriter& writer, std::int64_t generation,
                       Callback on_idle)
    : run_(run),
      heap_(std::move(heap)),
      writer_(writer),
      generation_(generation),
      replay_(run),
      waits_(run, [this] { return is_quiet(); }, std::move(on_idle)) {}

Result<> RunJournal::recover(History history) {
  if (history.steps().empty()) return {};
  last_number_ = history.steps().rbegin()->first;
  history.add({Entry::Type::restart});
  writer_.add({Entry::Type::restart});
  return replay_.load(history, heap_);
}

bool RunJournal::has_open_intent() const {
  return has_cancelled_write_ || std::ranges::any_of(open_, [](const auto& open) {
           return open.second->has_intent && !open.second->has_ended &&
                  !is_repeatable(open.second->step);
         });
}

void RunJournal::close() {
  is_closed_ = true;
  waits_.stop();
  replay_.stop();
}

Task<Result<Next>> RunJournal::around(const Step& step) {
  return step.frame.is_detached ? step.execute() : record(step);
}

Task<Result<Next>> RunJournal::record(const Step& step) {
  std::string path = step.path();
  std::optional<Replay::Past> past = replay_.take(path);
  if (!replay_.is_over() && !(past && past->has_children))
    co_await replay_.wait_for_turn(past ? past->position : std::nullopt);
  if (past && past->position) {
    note_replayed(step, *past);
    co_return read_outcome(past->facts, step, std::move(past->output));
  }

  const bool is_in_doubt = past && past->is_in_doubt;
  OpenStep open(*this, step, past ? std::move(*past) : begin(step, std::move(path)));
  if (waits_.is_winding_down() && step.frame.transaction == nullptr)
    co_await wait_in(step, waits_.until_restart());
  Result<Next> outcome = co_await work_on(open, is_in_doubt);
  const bool was_paid_for = open.notes.contains("isPaid");
  outcome = finish(open, std::move(outcome));
  if (was_paid_for || writer_.is_behind()) co_await commit();
  co_return outcome;
}

Task<Result<Next>> RunJournal::work_on(OpenStep& open, bool is_in_doubt) {
  if (is_in_doubt) co_return in_doubt();
  if (earlier_attempts_) {
    if (std::optional<EarlierAttempts::Kept> kept = CO_TRY(earlier_attempts_->take(open.step))) {
      open.notes = std::move(kept->facts);
      co_return std::move(kept->next);
    }
  }
  co_return co_await open.step.execute();
}

Replay::Past RunJournal::begin(const Step& step, std::string path) {
  const Timestamp now = wall_time();
  Json facts = {{"key", step.node.key},
                {"type", step.node.type},
                {"fingerprint", step.node.fingerprint},
                {"at", to_number(now)}};
  if (step.frame.parent != nullptr) {
    facts["parent"] = step.frame.parent->ordinal;
    if (std::string slot = slot_of(step); slot != path) facts["slot"] = std::move(slot);
  }
  facts["path"] = std::move(path);
  if (!step.is_on_root_canvas()) facts["canvas"] = step.frame.plan.id;
  if (step.node.block_type->nesting == Nesting::transaction) facts["isTransaction"] = true;
  writer_.add({Entry::Type::start, ++last_number_, std::move(facts)});
  return {last_number_, now};
}

Result<Next> RunJournal::finish(OpenStep& open, Result<Next> outcome) {
  Entry end{Entry::Type::end, open.step.ordinal, std::move(open.notes)};
  if (outcome && open.unkeepable) outcome = Failure(*open.unkeepable);
  if (outcome) {
    if (const Result<> kept = capture(end, open.step, outcome->output, Unkeepable::fails); !kept)
      outcome = Failure(kept.error());
  }
  if (!outcome) {
    // A step that fails may have changed variables too. Without them the run must not go on.
    const Result<> kept = capture(end, open.step, Value::null(), Unkeepable::is_dropped);
    if (!kept) outcome = fail(ErrorCode::exhausted, "{}", kept.error().message);
  }
  write_outcome(end.facts, open.step, outcome);
  end.facts["ms"] = open.age();
  open.has_ended = true;
  add_end(open.step, std::move(end));
  if (open.has_intent) writer_.hurry();
  return outcome;
}

void RunJournal::add_end(const Step& step, Entry end) {
  end.facts["key"] = step.node.key;
  if (earlier_attempts_) {
    const Divergence divergence = earlier_attempts_->judge(step, end);
    earlier_attempts_->note_end(step, divergence);
    end.facts["novelty"] = std::to_underlying(divergence);
  }
  writer_.add(std::move(end));
}

void RunJournal::note_replayed(const Step& step, const Replay::Past& past) {
  if (earlier_attempts_)
    earlier_attempts_->note_end(step,
                                static_cast<Divergence>(integer_member(past.facts, "novelty")));
}

RunJournal::OpenStep* RunJournal::find_running(StepNumber number) const {
  const auto found = open_.find(number);
  return found == open_.end() || found->second->has_ended ? nullptr : found->second;
}

Result<> RunJournal::capture(Entry& entry, const Step& step, const Value& output,
                             Unkeepable unkeepable) {
  if (!is_full_) TRY(heap_.capture(entry, step, output, unkeepable));
  is_full_ = is_full_ || writer_.bytes() + entry.output.size() + entry.changes.size() >
                             limits::run_journal_bytes_max;
  if (!is_full_) return {};
  entry.output.clear();
  entry.changes.clear();
  entry.facts.erase("shown");
  return fail(ErrorCode::exhausted,
              "the run's journal passed {} MB (run_journal_bytes_max). Keep large data in a "
              "database, or split the work into several runs.",
              limits::run_journal_bytes_max / limits::mib);
}

Task<Result<Value>> RunJournal::once(const Step& step, std::string name, Task<Result<Value>> work) {
  OpenStep& open = *open_.at(step.ordinal);
  if (auto known = open.parts.extract(name)) co_return std::move(known.mapped());
  if (!replay_.is_over()) co_await replay_.wait_for_turn(std::nullopt);

  std::optional<Value> value =
      earlier_attempts_ ? CO_TRY(earlier_attempts_->take_part(step, name)) : std::nullopt;
  if (!value) value = CO_TRY(co_await work);
  Entry part{Entry::Type::part, step.ordinal, std::exchange(open.notes, Json::object())};
  part.facts["name"] = std::move(name);
  CO_TRY(capture(part, step, *value, Unkeepable::fails));
  const bool was_costly = std::exchange(open.has_intent, false) || part.facts.contains("isPaid");
  writer_.add(std::move(part));
  if (was_costly) writer_.hurry();
  co_return std::move(*value);
}

Task<Result<>> RunJournal::before_effect(StepNumber number) {
  // Work that outlives its step writes no intent, since no step is left to be in doubt. It only
  // waits for the commit, so that its step does not run again after a crash.
  if (OpenStep* open = find_running(number); open != nullptr && !open->has_intent) {
    open->has_intent = true;
    writer_.add({Entry::Type::intent, number, {{"isRepeatable", is_repeatable(open->step)}}});
  }
  co_await commit();
  co_return Result<>();
}

std::string RunJournal::key_of(const Step& step) const {
  return fmt::format("{}/{}/{}", run_.id(), generation_, step.path());
}

// Where other steps run meanwhile, their entries must not carry this one's changes: after a crash
// it makes them again.
void RunJournal::after_script(StepNumber number) {
  OpenStep* open = find_running(number);
  if (open == nullptr || !holds_around(open->step, has_neighbours)) return;
  Entry entry{Entry::Type::changes, number};
  if (const Result<> kept = capture(entry, open->step, Value::null(), Unkeepable::fails); !kept) {
    open->unkeepable = kept.error();
    std::ignore = capture(entry, open->step, Value::null(), Unkeepable::is_dropped);
  }
  if (!entry.changes.empty()) writer_.add(std::move(entry));
}

void RunJournal::note(const Step& step, const char* name, Json fact) {
  run_.mask().apply_inside(fact);
  open_.at(step.ordinal)->notes[name] = std::move(fact);
}

void RunJournal::warn(const Step& step, const std::string& message) {
  Json& warnings = open_.at(step.ordinal)->notes["warnings"];
  if (std::ranges::count(warnings, Json(message)) == 0) warnings.push_back(message);
}

void RunJournal::skip(const Step& step) {
  std::string path = step.path();
  const std::optional<Replay::Past> past = replay_.take(path);
  if (!past) {
    add_end(step, {Entry::Type::end, begin(step, std::move(path)).number, {{"status", "skipped"}}});
  } else {
    note_replayed(step, *past);
  }
}

Task<> RunJournal::wait_until(const Step& step, Timestamp time) {
  return wait_in(step, waits_.until({time}));
}

Task<Result<GateAnswer>> RunJournal::ask(const Step& step, GateQuestion question) {
  // Commit first: whoever answers must find the run as it was when it asked.
  co_await commit();
  const OpenGate request{.run_id = run_.id(),
                         .step = key_of(step),
                         .key = step.node.key,
                         .message = run_.mask().apply(question.message),
                         .timeout = question.timeout,
                         .is_editable = question.is_editable};
  while (true) {
    const GateState gate = CO_TRY(co_await run_.runtime().ask(request));
    if (!gate.is_pending) co_return GateAnswer{gate.is_approved, gate.text, gate.reason};
    Waits::Wait wait{.approval_id = gate.approval_id};
    co_await wait_in(step, waits_.until(std::move(wait)));
  }
}

Task<> RunJournal::wait_in(const Step& step, Task<> wait) {
  OpenStep& open = *open_.at(step.ordinal);
  open.is_waiting = true;
  co_await wait;
  open.is_waiting = false;
}

bool RunJournal::is_quiet() const {
  const auto is_held = [](const auto& open) {
    return open.second->is_waiting || open.second->open_children > 0;
  };
  return !run_.waits_for_a_turn() && !replay_.has_waiters() && std::ranges::all_of(open_, is_held);
}

}  // namespace easel
