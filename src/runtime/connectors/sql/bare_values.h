#pragma once

#include <optional>

#include "runtime/connectors/sql/rows.h"

namespace easel {

// A placeholder that a handwritten SELECT gives back as it is, as in `SELECT $1 AS flag`. No
// database can tell its type, so it takes that of its value.
struct BareValue {
  std::size_t index;                  // among the statement's values
  std::optional<std::size_t> column;  // unknown after a *
};

std::vector<BareValue> bare_values(const Statement& statement);

}  // namespace easel
