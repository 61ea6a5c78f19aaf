#pragma once

// A cursor is the sort values of one row, and a mark of the sort, as text that is safe in a URL. It
// is not secret, and whatever is in it is only ever bound.

#include "runtime/connectors/sql/query.h"

namespace easel {

std::string cursor_signature(const std::string& table, const std::vector<SortKey>& sort);

// `values` is a JSON list.
std::string encode_cursor(const std::string& values, std::string_view signature);
Result<Json> decode_cursor(std::string_view cursor, std::string_view signature);

Failure malformed_cursor();

}  // namespace easel
