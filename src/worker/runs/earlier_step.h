#pragma once

#include <functional>
#include <map>

#include "worker/runs/past_pass.h"

namespace easel {

// What one step can take over from the same step of an earlier pass.
//
// A step that finished keeps all its answers. One that failed, was edited or was rolled back asks
// its reads again, but keeps the clock and the random numbers that led to its writes, so that it
// comes to the same writes.
class EarlierStep {
 public:
  EarlierStep(const PastStep& past, bool is_edited);

  const PastStep& past() const { return past_; }
  bool is_edited() const { return is_edited_; }
  // True if it is expected to do nothing new.
  bool is_finished() const { return is_finished_; }

  // The first call with this fingerprint that nothing has taken. Null if there is none.
  PastCall* find_call(const std::string& fingerprint);
  // True if its answer is given again. This is not for a write that was done, which always is.
  bool keeps(const PastCall& call) const;

  // A script that is as it was, and comes to one of its writes in the same form, has no other form
  // for those before it. It has left them out, as when it sends only the rows that are still
  // unsent.
  void note_reached(const PastCall& write) {
    if (!is_edited_) reached_ = std::max(reached_, write.id);
  }
  bool has_gone_past(const PastCall& call) const { return call.id < reached_; }
  // The first such call that it has not gone past, or null. A call is looked at until it fails
  // once.
  const PastCall* find_write_ahead(const std::function<bool(const PastCall*)>& is_wanted);

  std::optional<Timestamp> clock(std::int64_t read);
  std::optional<std::string> take_reading(const std::string& name);

 private:
  const PastStep& past_;
  bool is_edited_;
  bool is_finished_;
  bool keeps_all_;
  // What came before these positions is kept.
  std::int64_t reads_end_ = 0;
  std::int64_t chance_end_ = 0;
  std::int64_t clock_reads_ = 0;
  std::multimap<std::string_view, PastCall*> calls_;
  std::multimap<std::string_view, const Reading*> readings_;
  std::size_t clock_place_ = 0;
  CallId reached_;
  std::size_t call_place_ = 0;
};

}  // namespace easel
