#pragma once

#include "runtime/engine/run.h"
#include "worker/runs/earlier_passes.h"
#include "worker/runs/journal_cursor.h"
#include "worker/runs/journal_writer.h"

namespace easel {

// What the parts of a RunJournal share: the pass that is under way, and how it can stop.
struct Pass {
  // Nothing is compared or written once the pass has diverged or is closed.
  bool is_live() const { return !is_closed && !cursor.is_replaying(); }
  bool is_replaying() const { return !is_closed && cursor.is_replaying(); }

  // No further call starts. The run fails with this, once the writes under way have their answers.
  void stop(Error error);
  // Ends the pass, since the canvas has done `action` where the journal has its next entry.
  void diverge(const StepRecord* step, const std::string& action);

  Run& run;
  const JournalOutline& outline;
  JournalCursor& cursor;
  JournalWriter& writer;
  EarlierPasses& earlier;
  std::uint32_t number;
  std::int64_t generation;
  // Has the run take a turn soon.
  Callback wake;

  std::int64_t checkpoints = 0;  // since the last answer
  std::optional<Error> stop_reason;
  bool is_closed = false;
};

}  // namespace easel
