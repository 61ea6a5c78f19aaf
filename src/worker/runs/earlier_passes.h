#pragma once

#include <list>
#include <unordered_set>

#include "worker/runs/step_record.h"

namespace easel {

// What the passes before the present one have done: earlier attempts, the runs that this one
// resumes, and passes that a crash ended inside a transaction.
//
// A read is found by its step and its fingerprint. A write is found by its block and its
// fingerprint, in any round, and stands for one call at most.
class EarlierPasses {
 public:
  // The last of the outline's passes is the present one.
  EarlierPasses(std::span<const Batches> generations, const JournalOutline& outline);

  // Gives the step its `earlier`, if it has one.
  void begin(StepRecord& step);
  void end(const StepRecord& step);

  struct Match {
    PastCall* kept = nullptr;  // its answer is this call's
    bool is_for_another_request = false;
    const PastCall* in_doubt = nullptr;
    // The same write, which has failed or is repeatable. So this is surely no other item's.
    const PastCall* repeated = nullptr;
  };
  Match match(StepRecord& step, const CallStart& call, bool is_repeatable);

  // The idempotency key for a call. `usual` goes by the step's place, where an earlier pass may
  // have had another item.
  std::string choose_key(const StepRecord& step, const Match& match, const std::string& usual);

  // A write of the step's block that no call has matched, though its place has come. The block
  // must then make no new one, which could be that write in another form. Null if there is none.
  const PastCall* find_unmatched_write(StepRecord& step, bool has_idempotency_key);

  // A turn's end lets other branches go first. So while the pass gets an earlier one's answers, its
  // turns end where that one's did. `kept` is null for an answer that is new.
  void note_answer(const PastCall* kept) { turns_ = kept == nullptr ? nullptr : &kept->next_turns; }
  bool is_followed() const { return turns_ != nullptr; }
  PastCall* find_turn(std::int64_t checkpoint) const;

  // How often `rerun` has named the block at that slot, or one around it.
  std::size_t count_reruns(std::string_view slot) const;
  bool is_rerun(std::string_view slot) const { return count_reruns(slot) > 0; }

  // From now on a gate asks again.
  void note_change() { has_changed_ = true; }
  bool has_changed() const { return has_changed_; }

 private:
  struct BlockWrites {
    std::multimap<std::string_view, PastCall*> by_identity;
    std::deque<const PastCall*> passed;  // their steps have ended without them
    std::map<std::string, std::deque<const PastCall*>> by_nesting;
  };

  void take_in(PastPass& pass);
  void index(PastStep& step);
  void replace(PastStep& step);
  const PastStep* take_step(const StepRecord& step);
  void forget(const std::vector<std::string>& keys);
  bool is_outstanding(const PastCall& call) const;
  Match find_match(StepRecord& step, const CallStart& call, bool is_repeatable);
  void begin_transaction(const StepRecord& step, CallNumber number);
  Match judge_write(PastCall& write, bool is_repeatable) const;
  static PastCall* find_stand_in(const StepRecord& step, const CallStart& call);
  static std::string name_of(const BlockEntry& block) { return block.canvas + " " + block.key; }
  BlockWrites& writes_of(const BlockEntry& block) { return writes_[name_of(block)]; }

  const JournalOutline& outline_;
  std::list<PastPass> passes_;
  std::uint32_t forgives_from_ = 0;
  std::unordered_map<std::string, PastStep*> by_slot_;
  std::unordered_map<std::string, PastStep*> by_path_;  // the exact ones
  // The other tries of a `retry` block that passed, in case its scripts need as many again.
  std::unordered_map<std::string, std::deque<PastStep*>> spares_by_slot_;
  std::map<CallId, PastCall*> writes_by_id_;
  std::unordered_map<std::string, BlockWrites> writes_;
  std::multimap<std::string, std::string> slots_by_bare_slot_;
  std::set<std::string> known_blocks_;
  std::multimap<std::string_view, PastCall*> all_writes_;  // by identity
  std::unordered_set<std::string_view> used_keys_;
  std::unordered_map<std::string, std::string> chosen_keys_;  // by the usual one
  // An edit may put a transaction around a write that has been made. A rollback does not undo that
  // write, so the transaction's next try must find it again.
  std::map<CallNumber, std::string> slots_by_transaction_;
  std::map<std::string, std::vector<std::pair<const BlockEntry*, PastCall*>>> enclosed_writes_;
  const PastTurns* turns_ = nullptr;
  bool has_changed_ = false;
};

}  // namespace easel
