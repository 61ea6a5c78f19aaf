#pragma once

#include "model/canvas/block_spec.h"
#include "runtime/engine/source.h"
#include "runtime/engine/step.h"

namespace easel {

// One entry of the lists that `if`, `while` and `arrayops` test.
struct Condition {
  bool is_or = false;  // how it joins all that come before it
  std::string comparison;
  Expr lhs;
  Expr rhs;
  Expr js;
  std::vector<Condition> group;  // where there is no comparison
};

using Conditions = std::vector<Condition>;

Schema conditions_schema();
// Warns of a list that tests nothing, and of operands that their operator does not read.
void check_conditions(const BlockCheck& checked, const std::string& field);
void read(const Source& source, Conditions& into);

// For a stretch, which tests them as holds() does.
Json write_conditions(const Conditions& conditions, InstructionWriter& writer);

// Folds strictly from left to right: AND has no priority. An empty list is true.
Task<Result<bool>> holds(const Step& step, const Conditions& conditions, Value input);

}  // namespace easel
