#include "runtime/connectors/sql/bare_values.h"

#include <charconv>

#include "base/text.h"

namespace easel {
namespace {

// The entries of a SELECT's list, as far as commas outside brackets and quotes tell.
std::vector<std::string_view> selected_entries(std::string_view sql) {
  constexpr std::string_view keyword = "select";
  sql = trim(sql);
  std::vector<std::string_view> entries;
  if (!equals_ignoring_case(sql.substr(0, keyword.size()), keyword)) return entries;
  int depth = 0;
  bool is_quoted = false;
  std::size_t start = keyword.size();
  for (std::size_t i = start; i <= sql.size(); ++i) {
    const char c = i < sql.size() ? sql[i] : ',';
    if (c == '\'') is_quoted = !is_quoted;
    if (is_quoted) continue;
    if (c == '(' || c == '[') ++depth;
    if (c == ')' || c == ']') --depth;
    if (c == ',' && depth == 0) {
      entries.push_back(trim(sql.substr(start, i - start)));
      start = i + 1;
    }
  }
  return entries;
}

}  // namespace

std::vector<BareValue> bare_values(const Statement& statement) {
  std::vector<BareValue> found;
  if (!statement.is_handwritten) return found;
  const std::vector<std::string_view> entries = selected_entries(statement.sql);
  bool is_after_star = false;
  for (std::size_t column = 0; column < entries.size(); ++column) {
    const std::string_view entry = entries[column];
    is_after_star = is_after_star || entry.ends_with('*');
    if (!entry.starts_with('$')) continue;
    std::size_t number = 0;
    const std::string_view rest =
        trim({std::from_chars(entry.begin() + 1, entry.end(), number).ptr, entry.end()});
    const std::string word = to_lower(rest.substr(0, rest.find_first_of(" \t\r\n")));
    const bool is_bare = word.empty() || word == ";" || word == "as" || word == "from";
    if (is_bare && number >= 1 && number <= statement.values.size())
      found.push_back({number - 1, is_after_star ? std::nullopt : std::optional(column)});
  }
  return found;
}

}  // namespace easel
