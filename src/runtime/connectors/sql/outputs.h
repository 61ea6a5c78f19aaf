// What follows SELECT.

#pragma once

#include "runtime/connectors/sql/writer.h"

namespace easel {

// `items.sku AS code` as its two sides.
std::pair<std::string_view, std::string_view> split_alias(std::string_view entry,
                                                          const TableInfo& info);

// The SQL for a selection's `columns`, where none means all. A joined table's column never takes
// the name of another that `*` gives: it is then named `table.column`.
Result<std::vector<std::string>> write_outputs(SqlWriter& writer,
                                               std::span<const std::string> columns);

}  // namespace easel
