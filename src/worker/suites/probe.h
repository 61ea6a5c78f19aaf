#pragma once

#include <map>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include "model/suites/suite_result.h"
#include "worker/suites/test_script.h"

namespace easel {

// The observer of one test case. It applies the suite's hooks, and notes what the run has taken.
class Probe : public Observer {
 public:
  // By the id of a canvas: block keys, and branches as "key.handle".
  using Parts = CanvasParts;

  // `facts` are for the hooks' scripts.
  Probe(const Json& hooks, const CompiledScripts& scripts, Json facts);

  Task<Result<Next>> around(const Step& step) override;

  const Parts& taken() const { return taken_; }
  // The blocks that did their own work at least once.
  const Parts& executed() const { return executed_; }
  const std::vector<std::string>& failed_checks() const { return failed_checks_; }
  // What was wrong with the test itself, such as a hook that threw, or "".
  const std::string& fault() const { return fault_; }

 private:
  using Action = std::variant<std::monostate, Json, Script>;
  struct Hook {
    Action before;
    Action after;
    std::int64_t calls = 0;
  };

  void note_arrival(const Step& step);
  Task<Result<Next>> execute(const Step& step);
  Task<Result<Next>> execute_with(const Step& step, Hook& hook);
  Task<Result<ScriptOutcome>> run_script(const Step& step, const Script& script, std::int64_t call,
                                         Value output);
  Result<Next> answer_in_place(const Step& step, Value output, const std::string& handle_name);
  Failure break_off(std::string fault);

  std::map<std::string, Hook> hooks_;
  Json facts_;
  Parts taken_;
  Parts executed_;
  std::vector<std::string> failed_checks_;
  std::string fault_;
};

}  // namespace easel
