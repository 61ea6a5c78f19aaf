#pragma once

#include "worker/runs/calls.h"
#include "worker/runs/heap_format/heap_attempts.h"
#include "worker/runs/heap_format/heap_replay.h"

namespace easel {

// Lets a run that was begun in store format 6 go on. That format has no calls and no clock, so the
// steps that it has finished never run again: their outputs and variables come from there.
class HeapJournal {
 public:
  static bool is_in(const std::vector<Batches>& generations);

  HeapJournal(Pass& pass, Calls& calls)
      : pass_(pass), calls_(calls), replay_(pass.run), attempts_(pass) {}
  Result<> load(const std::vector<Batches>& generations);

  // The outcome of a step that the present attempt had finished. Any other step waits here until
  // those have been replayed.
  Task<std::optional<Result<Next>>> replay(const Step& step);
  bool has_ended(const Step& step) const;
  bool release_next() { return replay_.release_next(); }

  // Step::execute(), unless an earlier attempt has finished the step or it is in doubt.
  Task<Result<Next>> execute(const Step& step);
  Result<std::optional<Value>> take_part(const Step& step, const std::string& name);

 private:
  Pass& pass_;
  Calls& calls_;
  HeapReplay replay_;
  HeapAttempts attempts_;
};

}  // namespace easel
