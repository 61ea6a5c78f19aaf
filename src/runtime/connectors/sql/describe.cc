#include "runtime/connectors/sql/describe.h"

#include "base/crypto.h"
#include "base/text.h"

namespace easel {
namespace {

std::string describe(const Datum& value) {
  return value.type == Datum::Type::bytes ? "0x" + to_hex(value.text) : value.to_json();
}

std::string describe(const Operand& operand) {
  return operand.is_column ? operand.value.text : describe(operand.value);
}

std::string describe(const std::vector<Datum>& values) {
  std::string text;
  for (const Datum& value : values) text.append(text.empty() ? "" : ", ").append(describe(value));
  return "[" + text + "]";
}

std::string describe(const Filter& filter) {
  if (filter.comparison.empty()) return "(" + easel::describe(filter.group) + ")";
  if (filter.comparison == "raw")
    return join(filter.raw_texts, "?") + " " + describe(filter.raw_values);
  return fmt::format("{} {} {}", describe(filter.left), filter.comparison, describe(filter.right));
}

}  // namespace

std::string describe(const Selection& selection) {
  std::string text =
      fmt::format("{} from {}", selection.columns.empty() ? "*" : join(selection.columns, ", "),
                  selection.table);
  for (const Join& joined : selection.joins)
    text += fmt::format(" {} join {} {} on {}", joined.type, joined.table, joined.alias,
                        describe(joined.on));
  if (!selection.filters.empty()) text += " where " + describe(selection.filters);
  for (const SortKey& key : selection.sort)
    text += fmt::format(" by {} {}", key.attribute, key.is_descending ? "desc" : "asc");
  if (selection.limit) text += fmt::format(" limit {}", *selection.limit);
  if (selection.offset != 0) text += fmt::format(" offset {}", selection.offset);
  return text;
}

std::string describe(const Filters& filters) {
  std::string text;
  for (const Filter& filter : filters) {
    if (!text.empty()) text += filter.is_or ? " or " : " and ";
    text += describe(filter);
  }
  return text;
}

std::string describe(std::span<const Record> records) {
  std::string text;
  for (const Record& record : records) {
    text += text.empty() ? "(" : ", (";
    for (const auto& [column, value, is_counter] : record) {
      if (!text.ends_with('(')) text += ", ";
      text.append(column).append(is_counter ? " += " : " = ").append(describe(value));
    }
    text += ')';
  }
  return text;
}

std::string describe(const std::optional<OnConflict>& conflict) {
  if (!conflict) return "";
  return fmt::format(" on conflict ({}) {}", join(conflict->target, ", "),
                     conflict->ignores ? "ignore" : "update " + join(conflict->update, ", "));
}

std::string describe(const Statement& statement) {
  return statement.values.empty() ? statement.sql
                                  : statement.sql + "\n" + describe(statement.values);
}

}  // namespace easel
