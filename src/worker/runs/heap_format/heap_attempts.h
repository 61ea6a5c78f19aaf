#pragma once

#include <list>

#include "worker/runs/heap_format/heap.h"
#include "worker/runs/pass.h"

namespace easel {

// The earlier attempts that are in store format 6. They have no calls, so their steps are taken
// over whole, by their slot: one that wrote in any case, and another until something has run again.
class HeapAttempts {
 public:
  explicit HeapAttempts(Pass& pass) : pass_(pass) {}

  // The oldest attempt first.
  Result<> add(HeapHistory history);

  // Both make the changes that came with the result. Nothing if the work has to be done.
  Result<std::optional<Next>> take(const Step& step);
  Result<std::optional<Value>> take_part(const Step& step, const std::string& name);
  // What a person has said of the step, if it was in doubt. Otherwise null.
  const Settlement* find_settlement(const Step& step);

 private:
  struct Attempt {
    HeapHistory history;
    Heap heap;
    std::vector<Value> outputs;
    std::map<std::string, StepNumber> by_slot;
    std::multimap<StepNumber, std::size_t> changes_within;  // by each enclosing transaction too
  };

  struct Match {
    Attempt* attempt;
    StepNumber number;
    const HeapStep* record;
  };

  std::optional<Match> find(const Step& step);
  bool is_rerun(const Step& step, const Match& match) const;

  Pass& pass_;
  std::list<Attempt> attempts_;  // the newest first
  bool has_run_again_ = false;
};

}  // namespace easel
