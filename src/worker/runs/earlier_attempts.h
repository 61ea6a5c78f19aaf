#pragma once

#include <list>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "worker/runs/heap.h"

namespace easel {

// How far a step's surroundings have moved from what an earlier attempt saw.
enum class Divergence {
  none,
  redone,     // something changed or ran again, with the same result
  different,  // results differ, so what follows is out of date
};

// The results of earlier attempts, for `resume` and for automatic retries. A finished step is taken
// over unless it has changed or something before it came out differently. An effect that succeeded
// is taken over even then, unless `rerun` names it.
class EarlierAttempts {
 public:
  explicit EarlierAttempts(std::set<std::string> rerun) : rerun_(std::move(rerun)) {}

  // The oldest attempt first.
  Result<> add(Run& run, History history);

  struct Kept {
    Next next;
    Json facts;
  };
  // Both make the changes that came with the result. Nothing if the work has to be done.
  Result<std::optional<Kept>> take(const Step& step);
  Result<std::optional<Value>> take_part(const Step& step, const std::string& name);

  // What the step's end means for those after it.
  Divergence judge(const Step& step, const Entry& end);
  void note_end(const Step& step, Divergence divergence);

 private:
  struct Attempt {
    History history;
    Heap heap;
    std::vector<Value> outputs;
    std::map<std::string, StepNumber> by_slot;
    std::multimap<StepNumber, std::size_t> changes_within;  // by each enclosing transaction too
    bool is_outdated = false;                               // a later attempt got further
  };

  struct Match {
    Attempt* attempt;
    StepNumber number;
    const StepRecord* record;
  };

  std::optional<Match> find(const Step& step);
  bool is_rerun(const Step& step, const Match& match) const;
  bool is_still_good(const Step& step, const Match& match) const;
  Divergence divergence_before(const Step& step) const;

  std::set<std::string> rerun_;
  std::list<Attempt> attempts_;  // the newest first
  // All by path.
  std::map<std::string, Divergence> after_step_;
  std::map<std::string, Divergence> in_chain_;
  std::map<std::string, Divergence> in_step_;
  std::set<std::string> changed_;
};

// A step's path without the numbers of tries, so that a new first try finds an old third.
std::string slot_of(const Step& step);

}  // namespace easel
