#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/journal/batch.h"
#include "model/journal/run_start.h"
#include "supervisor/store/runs.h"

namespace easel {

// What runs hold: all of it encrypted, since any value may be a secret. Writing adds to the run's
// counts, and leaves it to the caller to save the run.
class Journals : public SealedTable {
 public:
  using SealedTable::SealedTable;

  void put_start(RunRecord& run, const RunStart& start);
  Result<RunStart> start(const RunRecord& run);
  // As JSON text.
  void put_output(RunRecord& run, const std::string& output);
  Result<std::string> output(const RunRecord& run);

  void put_doubts(RunRecord& run, const std::vector<Doubt>& doubts);
  Result<std::vector<Doubt>> doubts(const RunRecord& run);

  // Appends a batch to the run's present generation.
  void append(RunRecord& run, const JournalBatch& batch);
  // Gives a new run the entries of all generations of another. Its own generation follows those.
  Result<> copy(const RunRecord& source, RunRecord& run);
  // The rows whose index is from `first` to before `end`, in order.
  Result<std::vector<StepRow>> rows(const RunRecord& run, std::int64_t first, std::int64_t end);
  // The batches of each generation, up to the present one.
  Result<std::vector<Batches>> read(const RunRecord& run);

 private:
  void put_entries(RunRecord& run, std::int64_t generation, std::string_view entries);
  void put_value(RunRecord& run, const std::string& name, const Json& value);
  Result<Json> value(const RunRecord& run, const std::string& name);
};

}  // namespace easel
