#pragma once

// What the database blocks ask for, with every value computed.

#include <optional>
#include <vector>

#include "runtime/connectors/datum.h"

namespace easel {

struct TableInfo;

struct Operand {
  bool is_column = false;
  Datum value;  // or the column's name
};

// One entry of a list of conditions, which is folded from left to right.
struct Filter {
  bool is_or = false;
  std::string comparison;  // "raw" for a piece of SQL, and "" for a group
  Operand left;
  Operand right;
  std::vector<std::string> raw_texts;  // one more than there are values between them
  std::vector<Datum> raw_values;
  std::vector<Filter> group;
};

using Filters = std::vector<Filter>;

struct Join {
  std::string type;  // inner, left, right or full
  std::string table;
  std::string alias;
  Filters on;
  std::shared_ptr<const TableInfo> info;  // set by the read that is given the join
};

struct SortKey {
  std::string attribute;
  bool is_descending = false;
};

struct Selection {
  std::string table;
  std::vector<Join> joins;
  Filters filters;
  std::vector<std::string> columns;
  std::vector<SortKey> sort;
  std::optional<std::int64_t> limit;
  std::int64_t offset = 0;
};

struct Assignment {
  std::string column;
  Datum value;
  bool is_counter = false;  // `value` is added to what the column has
};

using Record = std::vector<Assignment>;

struct OnConflict {
  std::vector<std::string> target;
  bool ignores = false;
  std::vector<std::string> update;  // all other inserted columns if empty
};

}  // namespace easel
