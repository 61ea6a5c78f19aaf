// SQLite has no type for times. Programs keep them as ISO text with or without a zone, as Julian
// days, or as Unix time, and one column may hold several of these.

#pragma once

#include "base/clock.h"
#include "runtime/connectors/sql/dialect.h"

namespace easel {

// Tells the unit from the number's size: no two units overlap between 1973 and the year 5000.
std::optional<PreciseTime> time_from_number(double number);
std::optional<PreciseTime> time_from_text(std::string_view text);

// Text of one length, which sorts as the times do. The SQL function easel_time gives it too.
std::string to_sortable(PreciseTime time);

inline bool is_infinite_time(std::string_view text) {
  return text == "infinity" || text == "-infinity";
}

// As Dialect::index_hint and Dialect::sort_hint, for a column of times that `sql` names.
std::string time_index_hint(const std::string& sql, const Bounds& bounds);
std::string time_sort_hint(const std::string& sql, const FirstRows& first);

}  // namespace easel
