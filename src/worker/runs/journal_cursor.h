#pragma once

#include "model/journal/batch.h"

namespace easel {

// A pass that was begun before is replayed: the canvas makes the same entries again, and each is
// compared with the stored one. This is the place in those. Past the last, the run is live.
class JournalCursor {
 public:
  JournalCursor() = default;
  // It starts behind that one of the generation's PassStarts, counted from 1.
  JournalCursor(Batches generation, std::size_t pass_starts);
  JournalCursor(const JournalCursor&) = delete;

  bool is_replaying() const { return next_.has_value(); }
  // Null if the next entry has another type, or there is none.
  template <class T>
  T* peek() {
    return next_ ? std::get_if<T>(&*next_) : nullptr;
  }
  void pop();

 private:
  Batches batches_;
  std::optional<EntryReader> reader_;
  std::optional<Entry> next_;
};

}  // namespace easel
