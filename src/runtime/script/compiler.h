#pragma once

#include <memory>
#include <unordered_map>

#include "base/script_facts.h"
#include "runtime/script/context.h"

namespace easel {

// Parses users' scripts and rewrites their free names to a run's scope. It runs none of them. Its
// engine starts at first use.
class ScriptCompiler {
 public:
  // `imports` are those of the whole canvas.
  Result<ScriptFacts> compile(const std::string& source, std::span<const Import> imports);

 private:
  struct Loaded {
    Engine engine{Limits{.script_cpu_ms = limits::compile_cpu_ms_max,
                         .worker_memory_mb = limits::compile_memory_mb_max}};
    Context context{engine};
    Value bundle;
  };

  Result<ScriptFacts> compile_afresh(const std::string& source, const std::string& imports);

  std::unique_ptr<Loaded> loaded_;
  std::unordered_map<std::string, Result<ScriptFacts>> cache_;
  std::size_t cached_bytes_ = 0;
};

}  // namespace easel
