#include <map>

#include "base/text.h"
#include "connectors/sql/writer.h"

namespace easel {
namespace {

using JsonAs = Dialect::JsonAs;

struct Relation {
  const char* symbol;
  const char* mirrored;  // its name when the sides change places
};

const Relation* find_relation(const std::string& name) {
  static const std::map<std::string, Relation> relations = {
      {"eq", {"=", "eq"}},    {"neq", {"<>", "neq"}}, {"gt", {">", "lt"}},
      {"gte", {">=", "lte"}}, {"lt", {"<", "gt"}},    {"lte", {"<=", "gte"}}};
  const auto found = relations.find(name);
  return found == relations.end() ? nullptr : &found->second;
}

// A list, text with commas between its members, or one value.
Result<std::vector<Datum>> members_of(const std::string& comparison, const Datum& list) {
  std::vector<Datum> members;
  if (list.type == Datum::Type::text) {
    for (const std::string_view part : split(list.text, ',')) {
      if (!trim(part).empty()) members.push_back(Datum::of_text(std::string(trim(part))));
    }
  } else if (list.type == Datum::Type::json && list.text.starts_with('[')) {
    for (const Json& member : TRY(parse_json(list.text))) members.push_back(Datum::of(member));
  } else {
    members.push_back(list);
  }
  for (const Datum& member : members) {
    if (member.is_null() || member.type == Datum::Type::json) {
      return fail("{} takes a list of plain values, but got {}", comparison,
                  member.is_null() ? "null" : "an object");
    }
  }
  return members;
}

std::string like_pattern(const std::string& comparison, const std::string& text) {
  const std::string escaped =
      replace_all(replace_all(replace_all(text, "\\", "\\\\"), "%", "\\%"), "_", "\\_");
  return fmt::format("{}{}{}", comparison == "starts_with" ? "" : "%", escaped,
                     comparison == "ends_with" ? "" : "%");
}

}  // namespace

Result<std::string> SqlWriter::condition(const Filters& filters) {
  if (filters.empty()) return "TRUE";
  std::string sql = TRY(term(filters.front()));
  for (std::size_t i = 1; i < filters.size(); ++i) {
    // Brackets give AND no priority. A run of the same word needs none.
    if (i > 1 && filters[i].is_or != filters[i - 1].is_or) sql = fmt::format("({})", sql);
    sql += fmt::format(" {} {}", filters[i].is_or ? "OR" : "AND", TRY(term(filters[i])));
  }
  return filters.size() == 1 ? sql : fmt::format("({})", sql);
}

Result<std::string> SqlWriter::term(const Filter& filter) {
  if (filter.comparison.empty()) return condition(filter.group);
  if (filter.comparison == "raw") {
    std::string sql = "(" + filter.raw_texts.front();
    for (std::size_t i = 0; i < filter.raw_values.size(); ++i)
      sql.append(bind(filter.raw_values[i])).append(filter.raw_texts[i + 1]);
    return sql + "\n)";  // on a new line, in case it ends with a comment
  }
  if (filter.left.is_column)
    return comparison(filter.comparison, TRY(attribute(filter.left.value.text)), filter.right);
  return comparison(find_relation(filter.comparison)->mirrored,
                    TRY(attribute(filter.right.value.text)), filter.left);
}

Result<Datum> SqlWriter::comparable(const Attribute& left, Datum value) const {
  if (!left.path.empty()) return value.is_number() ? value : Datum::of_text(std::move(value.text));
  return left.known == nullptr ? value
                               : dialect_.fit(*left.known, std::move(value), Purpose::comparing);
}

std::string SqlWriter::cast_for(const Attribute& left, std::span<const Datum> values) const {
  if (left.known == nullptr || !left.path.empty()) return "";
  const std::string type = dialect_.wider_type(*left.known, values);
  return type.empty() ? type : "::" + type;
}

Result<std::string> SqlWriter::comparison(const std::string& name, const Attribute& left,
                                          const Operand& right) {
  const Datum& value = right.value;
  const bool is_against_null = !right.is_column && value.is_null();
  if (name == "is_null" || (name == "eq" && is_against_null))
    return expression(left, JsonAs::text) + " IS NULL";
  if (name == "is_not_null" || (name == "neq" && is_against_null))
    return expression(left, JsonAs::text) + " IS NOT NULL";
  if (name == "in" || name == "not_in" || name == "between") return list_test(name, left, value);

  if (const Relation* relation = find_relation(name)) {
    if (right.is_column) {
      const Attribute other = TRY(attribute(value.text));
      // The two sides must have one form, and a joined column's type is not known.
      const auto side = [&](const Attribute& each) {
        return left.known != nullptr && other.known != nullptr ? compared(each, JsonAs::text)
                                                               : expression(each, JsonAs::text);
      };
      const std::string subject = side(left);
      return fmt::format("{} {} {}", subject, relation->symbol, side(other));
    }
    const std::string subject = compared(left, value.is_number() ? JsonAs::number : JsonAs::text);
    const std::string mark = bind(is_against_null ? value : TRY(comparable(left, value)));
    return fmt::format("{} {} {}{}", subject, relation->symbol, mark,
                       cast_for(left, std::span(&value, 1)));
  }
  if (is_against_null || value.type == Datum::Type::json)
    return fail("{} takes text, but got {}", name, is_against_null ? "null" : "an object");
  const std::string subject = expression(left, JsonAs::text);
  return dialect_.like_ignoring_case(subject, bind(Datum::of_text(like_pattern(name, value.text))));
}

Result<std::string> SqlWriter::list_test(const std::string& name, const Attribute& left,
                                         const Datum& list) {
  std::vector<Datum> members = TRY(members_of(name, list));
  if (name == "between" && members.size() != 2)
    return fail("between takes exactly two values, but got {}", members.size());
  if (members.empty()) return name == "in" ? "FALSE" : "TRUE";

  const bool is_numeric = std::ranges::all_of(members, &Datum::is_number);
  const std::string subject = compared(left, is_numeric ? JsonAs::number : JsonAs::text);
  for (Datum& member : members)
    member = TRY(
        comparable(left, is_numeric || left.path.empty() ? member : Datum::of_text(member.text)));
  const std::string cast = cast_for(left, members);
  if (name == "between") {
    const std::string low = bind(members[0]) + cast;
    return fmt::format("{} BETWEEN {} AND {}", subject, low, bind(members[1]) + cast);
  }
  // One value for the whole list, so that lists of any length share one prepared statement.
  std::vector<std::string> texts;
  texts.reserve(members.size());
  for (const Datum& member : members) texts.push_back(member.to_json());
  const std::string mark = bind({Datum::Type::json, "[" + join(texts, ",") + "]"});
  const std::string test = dialect_.is_in(subject, cast.empty() ? mark : mark + cast + "[]");
  return name == "in" ? test : fmt::format("NOT ({})", test);
}

}  // namespace easel
