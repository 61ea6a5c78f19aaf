#pragma once

#include "worker/runs/pass.h"

namespace easel {

// The starts and ends of a pass's steps, as entries of the journal and as rows for people.
class Steps {
 public:
  Steps(Pass& pass, std::int64_t row_count) : pass_(pass), row_count_(row_count) {}

  StepRef begin(const Step& step);
  void end(StepRecord& step, const Result<Next>& outcome);
  void end(StepRecord& step, StepStatus status);
  // Stores the row as it is now.
  void list(StepRecord& step);
  // Has the next batch store the row again, if the step still runs then.
  void note_change(const StepRef& step);
  void list_running();

 private:
  struct KnownBlock {
    std::uint32_t number;
    BlockEntry entry;
  };

  const KnownBlock& block_of(const Step& step);
  void record_start(StepRecord& step, std::uint32_t block);
  // False in a replay, where the row is stored already.
  bool record_end(StepRecord& step, StepStatus status);
  void show_result(StepRecord& step, const Value& output);

  Pass& pass_;
  std::unordered_map<const Node*, KnownBlock> blocks_;
  StepNumber step_count_ = 0;
  std::int64_t row_count_;
  std::vector<StepRef> unlisted_;  // begun or changed since the last batch
  std::size_t shown_bytes_ = 0;
};

}  // namespace easel
