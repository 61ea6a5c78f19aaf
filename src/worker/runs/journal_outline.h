#pragma once

#include <map>
#include <memory>
#include <set>
#include <unordered_map>

#include "model/journal/batch.h"

namespace easel {

using SharedAnswer = std::shared_ptr<const std::string>;

// What must be known of a whole journal before a pass can begin or go on.
struct JournalOutline {
  explicit JournalOutline(std::span<const Batches> generations);

  void settle(Settlement settlement);
  const Settlement* settlement_of(CallId call) const;
  SharedAnswer answer_of(CallEnd& end) const;

  std::vector<PassStart> passes;
  // The writes that may have gone out, and whose outcome is not known. Each has its commit mark.
  std::map<CallId, std::string> open_writes;
  std::map<CallId, Settlement> settlements;
  std::map<std::string, Settlement> heap_settlements;           // by path
  std::unordered_map<std::string, SharedAnswer> large_answers;  // by digest

  // These are about the last pass.
  struct Transaction {
    StepNumber step = 0;
    CallNumber commit = 0;  // 0 before it is asked for
  };
  std::map<CallNumber, Transaction> unfinished_transactions;
  std::set<std::int64_t> failed_checks;

  // True if the last pass stopped inside a transaction, which the database has rolled back since.
  bool has_lost_a_transaction() const;

 private:
  void add(CallStart& start, CallNumber number);
  void add(CallEnd& end);
  CallId id_of(CallNumber call) const {
    return {static_cast<std::uint32_t>(passes.size() - 1), call};
  }

  std::map<CallNumber, CallNumber> closed_by_;  // the transaction of each commit and rollback
};

}  // namespace easel
