#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "model/journal/heap_format/heap_entry.h"

namespace easel {

// All that a journal says of one step. Entries are named by their position.
struct HeapStep {
  struct Part {
    std::size_t position;
    bool has_effect;
  };

  std::size_t start = 0;
  std::optional<std::size_t> end;
  std::uint32_t parent = 0;
  std::map<std::string, Part> parts;
  Json usage;
  std::vector<std::string> warnings;

  bool has_children = false;
  bool has_effect = false;
  bool has_open_intent = false;    // for a write that may not be repeated, with no result after it
  bool has_intent_inside = false;  // the same of a step within it, with a result or not
  bool is_in_doubt = false;
  bool is_dropped = false;  // its transaction started again
  std::vector<std::size_t> unsettled_changes;
};

// A journal, read from its start. Recovery, `resume` and get_run all see it through this, so they
// agree on what a crash undid.
class HeapHistory {
 public:
  HeapHistory() = default;
  // It passes over batches of the present format, with which a run has gone on.
  explicit HeapHistory(const std::vector<std::string>& batches);

  void add(HeapEntry entry);

  const std::vector<HeapEntry>& entries() const { return entries_; }
  const std::map<std::uint32_t, HeapStep>& steps() const { return steps_; }

  // False where the changes belong to work that a crash cut short, and that is done again.
  bool counts(std::size_t position) const;

  const Json& start_facts(const HeapStep& step) const { return entries_[step.start].facts; }
  // Null while the step has not ended.
  const Json& end_facts(const HeapStep& step) const;
  // "" while the step has not ended.
  const std::string& status(const HeapStep& step) const {
    return text_member(end_facts(step), "status");
  }

 private:
  void note_intent(HeapStep& step);
  void restart();

  std::vector<HeapEntry> entries_;
  std::map<std::uint32_t, HeapStep> steps_;
  std::set<std::size_t> undone_;
};

}  // namespace easel
