#include "worker/runs/pass.h"

namespace easel {
namespace {

std::string describe_next(JournalCursor& cursor) {
  if (const auto* call = cursor.peek<CallStart>()) return "the request " + to_text(call->summary);
  if (const auto* block = cursor.peek<BlockEntry>()) return "the start of " + block->key;
  if (cursor.peek<StepStart>() != nullptr) return "the start of a step";
  if (const auto* end = cursor.peek<StepEnd>())
    return fmt::format("a step that {}", name_of(end->status));
  if (cursor.peek<CallEnd>() != nullptr) return "an answer";
  return "a reading of the clock, of random numbers or of app config";
}

}  // namespace

void Pass::stop(Error error) {
  if (!stop_reason) stop_reason = std::move(error);
  wake();
}

void Pass::diverge(const StepRecord* step, const std::string& action) {
  const Error error = fail(ErrorCode::exhausted,
                           "the run has diverged from its journal, and was stopped before any "
                           "write. {} {}, where the journal has {}. "
                           "A script may depend on something outside the run. retry_run with mode "
                           "resume goes on from here.",
                           step == nullptr ? "It" : step->row.path, action, describe_next(cursor))
                          .error();
  stop(step == nullptr ? error : step->blame(error));
  is_closed = true;
}

}  // namespace easel
