#pragma once

#include <atomic>
#include <functional>
#include <memory>

#include "runtime/connectors/sql/rows.h"

namespace easel {

// A transaction of its own, which may yet share a commit with others. A database's thread uses it
// too.
struct GroupedWrite {
  std::vector<Statement> statements;
  // What to add to the transaction once the rows are known. May be empty.
  std::function<std::vector<Statement>(const Rows& rows)> make_mark;
  std::atomic<bool> is_abandoned = false;

  // The thread sets these. It sets the first before its last look at `is_abandoned`, so a write
  // that has been abandoned without it is never committed.
  std::atomic<bool> may_be_committed = false;
  Result<Rows> rows;
  Rows mark_rows;
};

using WriteGroup = std::vector<std::shared_ptr<GroupedWrite>>;

}  // namespace easel
