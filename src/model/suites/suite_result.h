#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "base/json_struct.h"

namespace easel {

enum class TestStatus { passed, failed, error, timeout };

inline const auto& names_of(TestStatus /*any*/) {
  static constexpr std::array<std::string_view, 4> names = {"passed", "failed", "error", "timeout"};
  return names;
}

struct CaseResult {
  std::string name;
  TestStatus status = TestStatus::error;
  std::vector<std::string> failed_checks;
  Nullable<std::string> trace_run_id;  // of its recording
  std::optional<std::string> error;
  std::optional<int> status_code;  // of a route's reply

  EASEL_MEMBERS(name, status, failed_checks, trace_run_id, error, status_code)
};

// By a canvas's id: the keys of blocks, and branches as "<key>.<handle>".
using CanvasParts = std::map<std::string, std::set<std::string>>;

// How one suite ended. Secrets are masked in it.
struct SuiteResult {
  TestStatus status = TestStatus::error;
  double duration_ms = 0;
  Nullable<std::string> teardown_error;
  std::vector<CaseResult> cases;
  CanvasParts taken;
  CanvasParts executed;  // the blocks that no hook skipped
  Json sample;           // the last case's outcome, as assertions.h has it

  // The supervisor adds these.
  std::string name;
  std::string target_id;
  std::vector<std::string> parts;  // all that a test of the target could take
  std::int64_t revision = 0;
  Timestamp ended_at;

  EASEL_MEMBERS(status, duration_ms, teardown_error, cases, taken, executed, sample, name,
                target_id, parts, revision, ended_at)
};

}  // namespace easel
