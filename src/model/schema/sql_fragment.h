#pragma once

#include <vector>

#include "base/result.h"

namespace easel {

// SQL with `{{ expression }}` where values go. It has one text more than it has scripts.
struct SqlFragment {
  std::vector<std::string> texts;
  std::vector<std::string> scripts;  // each returns its expression
};

Result<SqlFragment> parse_sql_fragment(std::string_view text);

}  // namespace easel
