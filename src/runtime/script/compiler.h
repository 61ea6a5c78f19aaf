#pragma once

#include <memory>
#include <mutex>
#include <unordered_map>

#include "base/script_facts.h"
#include "runtime/script/context.h"

namespace easel {

// What compilers have made of scripts so far. Any thread may use it.
class ScriptCache {
 public:
  std::optional<Result<ScriptFacts>> find(const std::string& key) const;
  void add(std::string key, Result<ScriptFacts> outcome);

 private:
  mutable std::mutex mutex_;
  std::unordered_map<std::string, std::shared_ptr<const Result<ScriptFacts>>> outcomes_;
  std::size_t bytes_ = 0;
};

// Parses users' scripts and rewrites their free names to a run's scope. It runs none of them. Its
// engine starts at first use. One thread at a time may use it.
class ScriptCompiler {
 public:
  explicit ScriptCompiler(ScriptCache& cache) : cache_(cache) {}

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
  ScriptCache& cache_;
};

}  // namespace easel
