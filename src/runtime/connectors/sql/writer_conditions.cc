#include <map>

#include "base/text.h"
#include "runtime/connectors/sql/writer.h"

namespace easel {
namespace {

using JsonAs = Dialect::JsonAs;

using Holds = Dialect::Holds;

// A list, text with commas between its members, or one value.
Result<std::vector<Datum>> members_of(const std::string& comparison, const Datum& list,
                                      bool takes_documents) {
  std::vector<Datum> members;
  if (list.type == Datum::Type::text) {
    for (const std::string_view part : split(list.text, ',')) {
      if (!trim(part).empty()) members.push_back(Datum::of_text(std::string(trim(part))));
    }
  } else if (list.type == Datum::Type::json && list.text.starts_with('[')) {
    for (const Json& member : TRY(parse_json(list.text)))
      members.push_back(takes_documents ? Datum::of(member) : Datum::of_revived(member));
  } else {
    members.push_back(list);
  }
  for (Datum& member : members) {
    member.is_date = list.is_date;
    if (member.is_null() || (member.type == Datum::Type::json && !takes_documents)) {
      return fail("{} takes a list of plain values, but got {}", comparison,
                  member.is_null() ? "null" : "an object");
    }
  }
  return members;
}

// True if a database reads exactly this value from a JSON list.
bool survives_a_list(const Datum& value) {
  if (value.type == Datum::Type::text) return !value.text.contains('\0');
  return value.type == Datum::Type::integer || value.type == Datum::Type::boolean;
}

std::string like_pattern(const std::string& comparison, const std::string& text) {
  const std::string escaped =
      replace_all(replace_all(replace_all(text, "\\", "\\\\"), "%", "\\%"), "_", "\\_");
  return fmt::format("{}{}{}", comparison == "starts_with" ? "" : "%", escaped,
                     comparison == "ends_with" ? "" : "%");
}

}  // namespace

struct SqlWriter::Relation {
  std::string_view name;
  const char* symbol;
  const char* mirrored;  // its name when the sides change places

  Purpose purpose() const {
    return name == "eq" || name == "neq" ? Purpose::matching : Purpose::ordering;
  }

  Bounds bounds(const std::string& right) const {
    return {.low = name == "eq" || name.starts_with("gt") ? right : "",
            .high = name == "eq" || name.starts_with("lt") ? right : ""};
  }
};

const SqlWriter::Relation* SqlWriter::find_relation(std::string_view name) {
  static constexpr std::array<Relation, 6> relations = {{{"eq", "=", "eq"},
                                                         {"neq", "<>", "neq"},
                                                         {"gt", ">", "lt"},
                                                         {"gte", ">=", "lte"},
                                                         {"lt", "<", "gt"},
                                                         {"lte", "<=", "gte"}}};
  const auto* found = std::ranges::find(relations, name, &Relation::name);
  return found == relations.end() ? nullptr : found;
}

Result<std::string> SqlWriter::condition(const Filters& filters) {
  if (filters.empty()) return "TRUE";
  std::string sql = TRY(term(filters.front()));
  for (std::size_t i = 1; i < filters.size(); ++i) {
    // Conditions fold from left to right, so brackets take away AND's priority. A run of the same
    // operator needs none.
    if (i > 1 && filters[i].is_or != filters[i - 1].is_or) sql = fmt::format("({})", sql);
    sql += fmt::format(" {} {}", filters[i].is_or ? "OR" : "AND", TRY(term(filters[i])));
  }
  return filters.size() == 1 ? sql : fmt::format("({})", sql);
}

Result<std::string> SqlWriter::term(const Filter& filter) {
  if (filter.comparison.empty()) return condition(filter.group);
  if (filter.comparison == "raw") {
    has_raw_condition_ = true;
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
    if (right.is_column) return compare_attributes(*relation, left, TRY(attribute(value.text)));
    return compare_with_value(*relation, left, value);
  }
  if (is_against_null || value.type == Datum::Type::json)
    return fail("{} takes text, but got {}", name, is_against_null ? "null" : "an object");
  const std::string subject = expression(left, JsonAs::text);
  return dialect_.like_ignoring_case(subject, bind(Datum::of_text(like_pattern(name, value.text))));
}

Result<std::string> SqlWriter::list_test(const std::string& name, const Attribute& left,
                                         const Datum& list) {
  const Column* column = left.whole_column();
  const bool takes_documents = column != nullptr && dialect_.holds(*column) == Holds::documents;
  std::vector<Datum> members = TRY(members_of(name, list, takes_documents));
  if (name == "between") {
    if (members.size() != 2)
      return fail("between takes exactly two values, but got {}", members.size());
    return between(left, std::move(members[0]), std::move(members[1]));
  }
  if (members.empty()) return name == "in" ? "FALSE" : "TRUE";
  if (!left.path.empty())
    return name == "in" ? path_is_in(left, members) : path_is_not_in(left, members);
  const std::string test = TRY(column_is_in(left, std::move(members)));
  return name == "in" ? test : fmt::format("NOT ({})", test);
}

// A column that no table has is left for the database to refuse.
Column SqlWriter::compared_column(const Attribute& attribute, bool is_against_time) const {
  if (attribute.known == nullptr) return {};
  return is_against_time ? dialect_.as_time(*attribute.known) : *attribute.known;
}

Result<std::string> SqlWriter::compare_with_value(const Relation& relation, const Attribute& left,
                                                  const Datum& value) {
  if (!left.path.empty()) {
    if (relation.name == "eq") return path_is_in(left, std::span(&value, 1));
    if (relation.name == "neq") return path_is_not_in(left, std::span(&value, 1));
    return order_path(relation.symbol, left, value);
  }
  const Column column = compared_column(left, value.is_date);
  const std::string mark = bind_compared(
      &column, TRY(dialect_.fit(column, value, relation.purpose())), relation.purpose());
  return fmt::format(
      "({}{} {} {})", dialect_.index_hint(column, left.column, relation.bounds(mark)),
      dialect_.for_comparing(column, left.column, relation.purpose()), relation.symbol, mark);
}

Result<std::string> SqlWriter::between(const Attribute& left, Datum low, Datum high) {
  if (!left.path.empty()) {
    const std::string from_low = order_path(">=", left, low);
    return fmt::format("({} AND {})", from_low, order_path("<=", left, high));
  }
  const Column column = compared_column(left, low.is_date);
  const Bounds bounds{
      bind_compared(&column, TRY(dialect_.fit(column, std::move(low), Purpose::ordering))),
      bind_compared(&column, TRY(dialect_.fit(column, std::move(high), Purpose::ordering)))};
  return fmt::format("({}{} BETWEEN {} AND {})", dialect_.index_hint(column, left.column, bounds),
                     dialect_.for_comparing(column, left.column, Purpose::ordering), bounds.low,
                     bounds.high);
}

std::string SqlWriter::compare_attributes(const Relation& relation, const Attribute& left,
                                          const Attribute& right) {
  if (!left.path.empty() || !right.path.empty())
    return compare_paths(relation.symbol, relation.purpose(), left, right);
  const auto holds_times = [&](const Attribute& side) {
    return side.known != nullptr && dialect_.holds(*side.known) == Holds::times;
  };
  const bool is_time = holds_times(left) || holds_times(right);
  const Column one = compared_column(left, is_time);
  const Column other = compared_column(right, is_time);
  const std::string subject = dialect_.for_comparing(one, left.column, relation.purpose());
  const std::string object = dialect_.for_comparing(other, right.column, relation.purpose());
  // Either table may be the one that a join looks up.
  return fmt::format(
      "({}{}{} {} {})", dialect_.index_hint(one, left.column, relation.bounds(object)),
      dialect_.index_hint(other, right.column, find_relation(relation.mirrored)->bounds(subject)),
      subject, relation.symbol, object);
}

Result<std::string> SqlWriter::column_is_in(const Attribute& left, std::vector<Datum> members) {
  const Column column = compared_column(left, members.front().is_date);
  for (Datum& member : members)
    member = TRY(dialect_.fit(column, std::move(member), Purpose::matching));
  const std::string type = dialect_.wider_type(column, members, Purpose::matching);
  return is_in(dialect_.for_comparing(column, left.column, Purpose::matching), members,
               type.empty() ? type : "::" + type);
}

std::string SqlWriter::is_in(const std::string& subject, const std::vector<Datum>& members,
                             const std::string& cast) {
  std::vector<std::string> texts;
  texts.reserve(members.size());
  if (!std::ranges::all_of(members, survives_a_list)) {
    for (const Datum& member : members) texts.push_back(bind(member) + cast);
    return fmt::format("{} IN ({})", subject, join(texts, ", "));
  }
  // One value for the whole list, so that lists of any length share one prepared statement.
  for (const Datum& member : members) texts.push_back(member.to_json());
  const std::string mark = bind({Datum::Type::json, "[" + join(texts, ",") + "]"});
  return dialect_.is_in(subject, cast.empty() ? mark : mark + cast + "[]");
}

}  // namespace easel
