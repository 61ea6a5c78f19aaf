#pragma once

#include <string>

#include "supervisor/store/table.h"

namespace easel {

// What one request to a route did, without its content: the spans and their values.
struct Recording {
  static constexpr int first_failure_status = 400;
  const char* outcome() const { return status < first_failure_status ? "success" : "failure"; }

  std::string id;
  std::string project_id;
  std::string route_id;
  std::string environment;
  std::int64_t revision = 0;  // of the canvas that ran
  std::int64_t version = 0;   // 0 in development
  std::string method;
  std::string path;
  std::int64_t status = 0;
  Timestamp started_at;
  std::chrono::microseconds duration{};
  std::int64_t span_count = 0;
  bool is_truncated = false;
  // Only a test is recorded for a workflow or a flow, whose id is then `route_id`.
  std::string test_run_id;
  std::string test_label;
};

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
