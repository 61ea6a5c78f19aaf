#pragma once

#include <map>

#include "model/journal/heap_format/heap_history.h"
#include "runtime/engine/run.h"

namespace easel {

// The values in a journal of store format 6. The work is done in prelude/src/libraries/heap.
class Heap {
 public:
  static Result<Heap> make(Run& run);

  // Makes every value of the history, and gives each entry's output by its position. Without
  // `makes_changes` the variables stay as they are, and reapply() makes the changes one by one.
  Result<std::vector<Value>> restore(const HeapHistory& history, bool makes_changes);
  Result<> reapply(std::size_t position);

 private:
  Heap(Run& run, Value heap) : run_(run), heap_(std::move(heap)) {}

  Run& run_;
  Value heap_;
  std::map<std::size_t, std::size_t> capture_numbers_;  // by position
};

// How a step ended, from the facts of its last entry.
Result<Next> read_outcome(const Json& facts, const Step& step, Value output);

}  // namespace easel
