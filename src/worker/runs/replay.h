#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>

#include "worker/runs/heap.h"

namespace easel {

// What a run had done before it left memory. Its variables are put back at once. Then the canvas
// runs from its start, and each step that had ended is answered from here, in the journal's order.
class Replay {
 public:
  struct Past {
    StepNumber number = 0;
    Timestamp started_at;
    bool has_children = false;
    bool is_in_doubt = false;
    std::map<std::string, Value> parts;

    // If it had ended.
    std::optional<std::size_t> position;
    Json facts;
    Value output;
  };

  explicit Replay(Run& run) : run_(run), timer_(run.loop()) {}

  // `history` ends with a restart.
  Result<> load(const History& history, Heap& heap);

  std::optional<Past> take(const std::string& path);

  // Waits until all that came before that position has been replayed. What is done for the first
  // time has no position, and comes last.
  Task<> wait_for_turn(std::optional<std::size_t> position);
  bool is_over() const { return remaining_.empty() && waiting_.empty(); }
  bool has_waiters() const { return !waiting_.empty(); }
  void stop() { timer_.cancel(); }

 private:
  void release_next();

  Run& run_;
  std::map<std::string, Past> past_;  // by path; none from inside a step that had ended
  std::set<std::size_t> remaining_;
  std::multimap<std::size_t, std::shared_ptr<Event>> waiting_;
  Timer timer_;
};

}  // namespace easel
