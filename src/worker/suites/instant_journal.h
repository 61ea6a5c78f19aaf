#pragma once

#include <string>

#include "runtime/engine/journal.h"
#include "worker/runs/heap.h"

namespace easel {

// Stands in for the journal while a test runs a workflow or a flow. It keeps nothing and waits for
// nothing, but a value that the real one could not keep fails its step here too.
class InstantJournal : public Journal {
 public:
  InstantJournal(Heap heap, Observer& inner) : heap_(std::move(heap)), inner_(inner) {}

  Task<Result<Next>> around(const Step& step) override;
  void on_run_started(const Step& step, const std::string& run_id) override {
    inner_.on_run_started(step, run_id);
  }

  Task<Result<Value>> once(const Step& /*step*/, std::string /*name*/,
                           Task<Result<Value>> work) override {
    return work;
  }
  Task<Result<>> before_effect(StepNumber /*step*/) override { return ready(Result<>()); }
  Task<> commit() override { co_return; }
  std::string key_of(const Step& step) const override { return step.run.id() + "/" + step.path(); }
  Task<> wait_until(const Step& /*step*/, Timestamp /*time*/) override { co_return; }
  Task<Result<GateAnswer>> ask(const Step& /*step*/, GateQuestion /*question*/) override {
    co_return fail("A test asks nobody.");
  }
  void after_script(StepNumber /*step*/) override {}
  void note(const Step& /*step*/, const char* /*name*/, Json /*fact*/) override {}
  void warn(const Step& /*step*/, const std::string& /*message*/) override {}
  void skip(const Step& /*step*/) override {}

 private:
  Heap heap_;
  Observer& inner_;
};

}  // namespace easel
