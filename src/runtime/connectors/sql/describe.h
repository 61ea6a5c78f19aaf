#pragma once

#include <span>

#include "runtime/connectors/sql/query.h"
#include "runtime/connectors/sql/rows.h"

namespace easel {

// Queries in words, for people and for the fingerprints in a journal. These are not the SQL that is
// sent, which may change from one release to the next. These texts must not.
std::string describe(const Selection& selection);
std::string describe(const Filters& filters);
std::string describe(std::span<const Record> records);
std::string describe(const std::optional<OnConflict>& conflict);
std::string describe(const Statement& statement);

}  // namespace easel
