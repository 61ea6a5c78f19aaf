#pragma once

#include <cstdint>
#include <string>

#include "base/members.h"

namespace easel {

// Which rows of a table someone wants to look at.
struct TablePage {
  std::string table;
  std::string search;  // a part of any cell, in any letter case
  std::string sort;    // a column; the primary key breaks ties
  bool is_descending = false;
  std::int64_t offset = 0;
  std::int64_t limit = 0;

  EASEL_MEMBERS(table, search, sort, is_descending, offset, limit)
};

}  // namespace easel
