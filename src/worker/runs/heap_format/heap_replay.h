#pragma once

#include <set>

#include "base/net/waiting.h"
#include "worker/runs/heap_format/heap.h"

namespace easel {

// What the present attempt had done in store format 6. Its variables are put back at once. Then the
// canvas runs from its start, and each step that had ended is answered from here, in the journal's
// order.
class HeapReplay {
 public:
  struct Past {
    bool has_children = false;
    bool is_in_doubt = false;
    std::map<std::string, Value> parts;
    // If it had ended.
    std::optional<std::size_t> position;
    Json facts;
    Value output;
  };

  explicit HeapReplay(Run& run) : run_(run) {}

  Result<> load(HeapHistory history);
  // Null for a step that had not started.
  const Past* find(const std::string& path) const;
  // Waits until all that came before that position has been replayed. What is done for the first
  // time has no position, and comes last.
  Task<> wait_for_turn(std::optional<std::size_t> position);
  // To be called when every branch has come as far as it can. False if none waits here.
  bool release_next();

 private:
  Run& run_;
  std::map<std::string, Past> past_;  // by path; none from inside a step that had ended
  std::set<std::size_t> remaining_;
  std::multimap<std::size_t, std::shared_ptr<Event>> waiting_;
};

}  // namespace easel
