#pragma once

#include <string>
#include <vector>

#include "base/json.h"

namespace easel {

// A table, or a column of one, that a database block spells out.
struct SqlName {
  std::string field;  // of the block
  std::string table;
  std::string column;
};

// Only those that are certain: no computed name, and no column that a join could supply.
std::vector<SqlName> sql_names_in(const Json& data);

// True if the rows that the block gives have exactly its table's columns.
bool gives_whole_rows(const Json& data);

}  // namespace easel
