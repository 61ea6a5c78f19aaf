#pragma once

#include "connectors/sql/query.h"
#include "engine/source.h"
#include "engine/step.h"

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

Shape db_conditions_shape();
void read(const Source& source, DbConditions& into);

// What an entry does when one of its values is `undefined`, unless it is marked optional.
enum class IfUndefined { skip, fail };

Task<Result<Filters>> compute_filters(const Step& step, const DbConditions& conditions,
                                      IfUndefined if_undefined);

}  // namespace easel
