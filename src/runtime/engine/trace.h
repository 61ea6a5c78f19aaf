#pragma once

#include "runtime/engine/step.h"

namespace easel {

// Collects what call_route shows of a run: a line for each top-level block, and what it logged.
class Trace : public Observer {
 public:
  Task<Result<Next>> around(const Step& step) override;
  void on_log(log::Level level, const std::string& text) override;

  const std::vector<std::string>& steps() const { return steps_; }
  const std::vector<std::string>& logs() const { return logs_; }

 private:
  Task<Result<Next>> record(const Step& step);

  std::vector<std::string> steps_;
  std::vector<std::string> logs_;
};

}  // namespace easel
