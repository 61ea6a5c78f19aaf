#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "runtime/engine/journal.h"
#include "worker/runs/earlier_attempts.h"
#include "worker/runs/journal_writer.h"
#include "worker/runs/replay.h"
#include "worker/runs/waits.h"

namespace easel {

// The observer of a durable run. It writes each step down, answers those that are written down
// already, and holds back each effect until its intent is on disk.
class RunJournal : public Journal {
 public:
  // `generation` tells this journal from the run's earlier ones.
  RunJournal(Run& run, Heap heap, JournalWriter& writer, std::int64_t generation, Callback on_idle);

  // Both come before the first step.
  Result<> recover(History history);
  void inherit(EarlierAttempts earlier_attempts) {
    earlier_attempts_ = std::move(earlier_attempts);
  }

  Waits& waits() { return waits_; }
  // True if some step's write has no result: not yet, or never, since its branch was cancelled.
  bool has_open_intent() const;
  // From now on, a step that is destroyed was interrupted, and not cancelled by the canvas.
  void close();

  Task<Result<Next>> around(const Step& step) override;
  Task<Result<Value>> once(const Step& step, std::string name, Task<Result<Value>> work) override;
  Task<Result<>> before_effect(StepNumber number) override;
  Task<> commit() override { return writer_.until_committed(); }
  std::string key_of(const Step& step) const override;
  Task<> wait_until(const Step& step, Timestamp time) override;
  Task<Result<GateAnswer>> ask(const Step& step, GateQuestion question) override;
  void after_script(StepNumber number) override;
  void note(const Step& step, const char* name, Json fact) override;
  void warn(const Step& step, const std::string& message) override;
  void skip(const Step& step) override;

 private:
  struct OpenStep;

  Task<Result<Next>> record(const Step& step);
  Task<Result<Next>> work_on(OpenStep& open, bool is_in_doubt);
  Replay::Past begin(const Step& step, std::string path);
  Result<Next> finish(OpenStep& open, Result<Next> outcome);
  void add_end(const Step& step, Entry end);
  void note_replayed(const Step& step, const Replay::Past& past);
  // Null once the step has ended.
  OpenStep* find_running(StepNumber number) const;
  Result<> capture(Entry& entry, const Step& step, const Value& output,
                   Heap::Unkeepable unkeepable);
  Task<> wait_in(const Step& step, Task<> wait);
  bool is_quiet() const;

  Run& run_;
  Heap heap_;
  JournalWriter& writer_;
  std::int64_t generation_;
  Replay replay_;
  std::optional<EarlierAttempts> earlier_attempts_;
  Waits waits_;
  StepNumber last_number_ = 0;
  std::map<StepNumber, OpenStep*> open_;
  bool has_cancelled_write_ = false;
  bool is_full_ = false;
  bool is_closed_ = false;
};

}  // namespace easel
