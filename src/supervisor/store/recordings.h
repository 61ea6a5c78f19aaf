#pragma once

#include <string>

#include "model/routes/recording.h"
#include "supervisor/store/table.h"

namespace easel {

// An empty member stands for all.
struct RecordingFilter {
  std::string id;
  std::string project_id;
  std::string route_id;
  std::string environment;
  std::string outcome;
  Timestamp from = Timestamp::min();
  Timestamp to = Timestamp::max();
  std::string source;  // "test" or "live"
  std::string test_run_id;
};

class Recordings : public SealedTable {
 public:
  using SealedTable::SealedTable;

  void add(const Recording& recording, std::string_view content);
  // Drops the oldest, a bounded number at a time. True if more may be due.
  bool prune(Timestamp older_than, std::size_t bytes_max);

  // The newest first.
  std::vector<Recording> page(const RecordingFilter& filter, PageRequest page);
  // JSON text.
  std::string content(const Recording& recording);

 private:
  std::int64_t last_position();
};

}  // namespace easel
