#pragma once

#include "worker/runs/pending_call.h"
#include "worker/runs/steps.h"

namespace easel {

// The calls of a pass. Each gets its answer from the journal, from an earlier pass or from its
// work. Answers are delivered one at a time, each when the canvas has come to rest, so their order
// is all that a replay needs.
class Calls {
 public:
  explicit Calls(Pass& pass) : pass_(pass) {}

  // `step` is null for a turn.
  Task<Answer> make(StepRef step, CallRequest call, Work work);
  CallNumber next_number() const { return count_ + 1; }

  // Each is false if it has no answer to deliver.
  bool deliver_recorded();
  bool deliver_kept();
  bool deliver_fresh();
  void start_works();

  // What has that id may have been settled.
  void wake(const std::string& awaited_id);
  void stop_timers();
  void wake_all();

  struct Summary {
    bool has_sleepers = false;
    bool has_busy_steps = false;
    bool has_leftovers = false;  // of steps that have ended
    bool has_requests_under_way = false;
    bool has_writes_under_way = false;  // or answers that are being paid for
    std::optional<Timestamp> wake_at;
    std::vector<std::string> awaited_ids;
  };
  Summary summarise() const;
  bool may_be_asleep() const { return waits_ > 0; }
  bool has_turn() const { return turns_ > 0; }
  bool is_in_transaction() const { return !transacting_steps_.empty(); }

  void note_end(const StepRecord& step);
  void add_doubt(const StepRef& step, Doubt doubt);
  // Keeps the answers that have arrived, and gives up on the rest.
  void close();
  // Lists their steps as in doubt.
  std::vector<Doubt> take_doubts(Steps& steps);

  // For PendingCall.
  void add(PendingCall& call);
  void remove(PendingCall& call);
  bool take_wake(const std::string& awaited_id) { return woken_ids_.erase(awaited_id) > 0; }

 private:
  struct OpenDoubt {
    StepRef step;
    Doubt doubt;
  };

  CallStart describe(const PendingCall& call) const;
  void compare(const PendingCall& call, const CallStart& start);
  Task<> perform(PendingCall& call);
  void put_answer(PendingCall& call, Answer answer, std::pair<std::int64_t, std::int64_t> order);
  void deliver_first();
  void deliver(PendingCall& call, std::optional<CallId> kept_from, StepRecord::Source source);
  void abandon(PendingCall& call, bool is_unanswered);
  // An earlier life of the run may have sent it, and nobody knows more.
  bool was_interrupted(const PendingCall& call) const;
  void add_doubt(const PendingCall& call, CallId id, bool is_unanswered);

  Pass& pass_;
  CallNumber count_ = 0;
  std::map<CallNumber, PendingCall*> pending_;
  std::set<CallNumber> unstarted_;
  std::map<std::pair<std::int64_t, std::int64_t>, PendingCall*> answered_;
  std::int64_t arrivals_ = 0;
  std::size_t waits_ = 0;
  std::size_t turns_ = 0;
  std::set<StepNumber> transacting_steps_;
  std::set<std::string> woken_ids_;
  // By slot and request, so that a later try of the same write takes the place of an earlier.
  std::map<std::pair<std::string, std::string>, OpenDoubt> doubts_;
};

// The start of a request, for an error message.
std::string summary_of(const std::string& request);

}  // namespace easel
