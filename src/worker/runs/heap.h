#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "model/journal/history.h"
#include "runtime/engine/run.h"

namespace easel {

// A run's values as the journal keeps them. The work is done in prelude/src/libraries/heap.
class Heap {
 public:
  static Result<Heap> make(Run& run);

  // What to do with a value that cannot be kept, such as a function.
  enum class Unkeepable { fails, is_dropped };

  // Writes `output`, and all that has changed since the last capture, into the entry. Where the
  // entry's text is not what a person should see, its facts get `shown` or `isTooLongToShow`.
  Result<> capture(Entry& entry, const Step& step, const Value& output, Unkeepable unkeepable);

  // Makes every value of the history, and gives each entry's output by its position. recover() also
  // makes the changes, and can go on capturing. After inherit(), reapply() makes them one by one.
  Result<std::vector<Value>> recover(const History& history);
  Result<std::vector<Value>> inherit(const History& history);
  Result<> reapply(std::size_t position);

 private:
  Heap(Run& run, Value heap) : run_(run), heap_(std::move(heap)) {}

  Result<std::vector<Value>> restore(const History& history, bool makes_changes);
  void note_shown(Entry& entry, const Value& shown);

  Run& run_;
  Value heap_;
  std::map<std::size_t, std::size_t> capture_numbers_;  // by position
  std::size_t repeated_bytes_ = 0;
};

}  // namespace easel
