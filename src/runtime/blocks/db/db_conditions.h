#pragma once

#include "model/canvas/block_spec.h"
#include "runtime/connectors/sql/query.h"
#include "runtime/engine/source.h"
#include "runtime/engine/step.h"

namespace easel {

// One entry of a database block's `conditions`, or of a join's `on`.
struct DbCondition {
  struct Side {
    bool is_column = false;
    Expr value;
  };

  std::string label;  // for errors
  bool is_or = false;
  bool is_optional = false;
  std::string comparison;  // "raw", or "" for a group
  Side left;
  Side right;
  std::vector<std::string> raw_texts;
  std::vector<Expr> raw_values;
  std::vector<DbCondition> group;
};

using DbConditions = std::vector<DbCondition>;

Schema db_conditions_schema();
// Warns of empty groups, and of values that their operator does not read.
void check_db_conditions(const BlockCheck& checked, const std::string& path,
                         const Json& conditions);
void read(const Source& source, DbConditions& into);

// An entry with a value that is `undefined` fails, unless it is optional: it is then left out.
Task<Result<Filters>> compute_filters(const Step& step, const DbConditions& conditions);

}  // namespace easel
