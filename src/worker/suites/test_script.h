#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/engine/run.h"

namespace easel {

// What a suite's script has returned, and done with `t`.
struct ScriptOutcome {
  Value returned;
  std::int64_t check_count = 0;
  std::vector<std::string> failed_checks;
  std::optional<Value> skipped_output;  // of t.skip
  std::string handle;                   // of t.skip, or ""
  std::optional<std::string> failure;   // of t.fail
};

// `source` is one of those that `scripts` has, or blank.
Script test_script(const CompiledScripts& scripts, std::string_view source, std::string name);

// `facts` are the TestFacts of prelude/src/libraries/testing. The script's `input` is the step's.
Task<Result<ScriptOutcome>> run_test_script(const Step& step, const Script& script, Json facts,
                                            Value output = {});

}  // namespace easel
