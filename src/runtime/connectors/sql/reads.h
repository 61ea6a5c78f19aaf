#pragma once

#include "base/members.h"
#include "runtime/connectors/sql/query.h"
#include "runtime/connectors/sql/session.h"

namespace easel {

// In the order of the selection's sort alone.
Task<Result<Rows>> select_rows(SqlSession& session, Selection selection);
// With the primary key as the last sort, so that pages do not overlap.
Task<Result<Rows>> select_page(SqlSession& session, Selection selection);
Task<Result<std::int64_t>> count_rows(SqlSession& session, Selection selection);

struct CursorPage {
  Rows rows;
  std::optional<std::string> next_cursor;

  EASEL_MEMBERS(rows, next_cursor)
};

// The rows after the one that the cursor `after` marks. `keys` break ties; without any, the primary
// key does.
Task<Result<CursorPage>> select_after(SqlSession& session, Selection selection,
                                      std::vector<std::string> keys, std::string after);

}  // namespace easel
