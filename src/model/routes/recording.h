#pragma once

#include <string>

#include "base/clock.h"
#include "base/members.h"

namespace easel {

// Which state of a canvas ran.
struct CanvasVersion {
  std::int64_t revision = 0;
  std::int64_t version = 0;  // 0 in development

  EASEL_MEMBERS(revision, version)
};

// What one request to a route did, without its content: the spans and their values.
struct Recording {
  static constexpr int first_failure_status = 400;
  const char* outcome() const { return status < first_failure_status ? "success" : "failure"; }

  std::string id;
  std::string project_id;
  std::string route_id;
  std::string environment;
  CanvasVersion ran;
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

  EASEL_MEMBERS(id, project_id, route_id, environment, ran, method, path, status, started_at,
                duration, span_count, is_truncated, test_run_id, test_label)
};

// A recording as a worker makes it. The supervisor adds its project and its environment.
struct RecordedRequest {
  Recording recording;
  std::string content;  // as recording_content.h has it

  EASEL_MEMBERS(recording, content)
};

}  // namespace easel
