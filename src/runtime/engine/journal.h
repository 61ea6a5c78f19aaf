#pragma once

#include <string>

#include "runtime/engine/step.h"

namespace easel {

struct GateQuestion {
  std::string message;
  Milliseconds timeout;
  bool is_editable = false;
};

struct GateAnswer {
  bool is_approved = false;
  std::string text;    // where the approver replaced the message
  std::string reason;  // why it is not approved
};

// What blocks and schedulers ask of a durable run. Most of it is reached through Step.
class Journal : public Observer {
 public:
  virtual Task<Result<Value>> once(const Step& step, std::string name,
                                   Task<Result<Value>> work) = 0;
  virtual Task<Result<>> before_effect(StepNumber step) = 0;
  // Ends once all that has happened so far is on disk.
  virtual Task<> commit() = 0;
  // A name for the step that stays the same after a crash, for a write that can be asked twice.
  virtual std::string key_of(const Step& step) const = 0;

  // The run may leave memory during these two.
  virtual Task<> wait_until(const Step& step, Timestamp time) = 0;
  virtual Task<Result<GateAnswer>> ask(const Step& step, GateQuestion question) = 0;

  // Called just after the step's code has run, so that what has changed is put down to that step.
  virtual void after_script(StepNumber step) = 0;
  virtual void note(const Step& step, const char* name, Json fact) = 0;
  virtual void warn(const Step& step, const std::string& message) = 0;
  // A flow's block to which no edge was taken.
  virtual void skip(const Step& step) = 0;
};

}  // namespace easel
