#include "runtime/connectors/sqlite/sqlite_functions.h"

#include <sqlite3.h>

#include "base/charset.h"
#include "runtime/connectors/sqlite/sqlite_values.h"

namespace easel {
namespace {

// A function that gives no result gives null.
void give_text(sqlite3_context* context, std::string_view text) {
  sqlite3_result_text64(context, text.data(), text.size(), SQLITE_TRANSIENT, SQLITE_UTF8);
}

// SQLite's own lower() knows only ASCII.
void easel_fold(sqlite3_context* context, int, sqlite3_value** arguments) {
  if (sqlite3_value_type(*arguments) != SQLITE_NULL)
    give_text(context, fold_case(text_of(*arguments)));
}

// A CAST would make 0 of text that is no number.
void easel_number(sqlite3_context* context, int, sqlite3_value** arguments) {
  const int type = sqlite3_value_numeric_type(*arguments);
  if (type == SQLITE_INTEGER || type == SQLITE_FLOAT) sqlite3_result_value(context, *arguments);
}

// SQLite's own date functions stop at milliseconds, and must be told a number's unit.
void easel_time(sqlite3_context* context, int, sqlite3_value** arguments) {
  if (const std::optional<PreciseTime> time = time_of(*arguments)) {
    give_text(context, to_sortable(*time));
  } else if (sqlite3_value_type(*arguments) == SQLITE_TEXT &&
             is_infinite_time(text_of(*arguments))) {
    sqlite3_result_value(context, *arguments);
  }
}

// SQLite's own json() keeps escapes as they are spelt, and fails on text that is no JSON.
void easel_json(sqlite3_context* context, int, sqlite3_value** arguments) {
  if (sqlite3_value_type(*arguments) != SQLITE_NULL)
    give_text(context, canonical_json(text_of(*arguments)));
}

}  // namespace

void add_functions(sqlite3* connection) {
  const auto add = [&](const char* name, decltype(&easel_fold) function) {
    constexpr int flags = SQLITE_UTF8 | SQLITE_DETERMINISTIC | SQLITE_DIRECTONLY;
    sqlite3_create_function(connection, name, 1, flags, nullptr, function, nullptr, nullptr);
  };
  add("easel_fold", easel_fold);
  add("easel_number", easel_number);
  add("easel_time", easel_time);
  add("easel_json", easel_json);
}

}  // namespace easel
