// A place inside JSON has no declared type, and may hold a number in one row and text in the next.
// The other side is often text from a query string, so text that spells a number counts as one.

#include "base/text.h"
#include "runtime/connectors/sql/writer.h"

namespace easel {
namespace {

using JsonAs = Dialect::JsonAs;

std::optional<Datum> number_spelt_by(const Datum& value) {
  if (value.type != Datum::Type::text) return std::nullopt;
  if (const auto whole = parse_integer(value.text)) return Datum::of_integer(*whole);
  if (parse_number(value.text)) return Datum{Datum::Type::real, value.text};
  return std::nullopt;
}

}  // namespace

std::string SqlWriter::order_path(const char* symbol, const Attribute& left, const Datum& value) {
  const auto test = [&](JsonAs as, Datum bound) {
    const std::string subject = expression(left, as);
    return fmt::format("{} {} {}", subject, symbol, bind(std::move(bound)));
  };
  if (value.is_number() || value.is_null()) return test(JsonAs::number, value);
  std::string as_text = test(JsonAs::text, Datum::of_text(value.text));
  const std::optional<Datum> number = number_spelt_by(value);
  return number ? fmt::format("COALESCE({}, {})", test(JsonAs::number, *number), as_text) : as_text;
}

// Two texts are equal only if they are spelt alike, so that "007" is not "7".
std::string SqlWriter::path_is_in(const Attribute& left, std::span<const Datum> members) {
  std::map<JsonAs, std::vector<Datum>> lists;
  for (const Datum& member : members) {
    if (member.is_number()) {
      lists[JsonAs::number].push_back(member);
      continue;
    }
    lists[JsonAs::text].push_back(Datum::of_text(member.text));
    if (const auto number = number_spelt_by(member))
      lists[JsonAs::strict_number].push_back(*number);
  }
  std::vector<std::string> tests;
  tests.reserve(lists.size());
  for (const auto& [as, list] : lists) tests.push_back(is_in(expression(left, as), list, ""));
  return fmt::format("({})", join(tests, " OR "));
}

std::string SqlWriter::path_is_not_in(const Attribute& left, std::span<const Datum> members) {
  const std::string subject = expression(left, JsonAs::text);
  return fmt::format("({} IS NOT NULL AND {} IS NOT TRUE)", subject, path_is_in(left, members));
}

std::string SqlWriter::compare_paths(const char* symbol, Purpose purpose, const Attribute& left,
                                     const Attribute& right) {
  const auto test = [&](JsonAs as) {
    const std::string subject = expression(left, as);
    return fmt::format("{} {} {}", subject, symbol, expression(right, as));
  };
  if (left.path.empty() || right.path.empty()) {
    const Column* column = left.path.empty() ? left.known : right.known;
    const bool is_number = column != nullptr && dialect_.holds(*column) == Dialect::Holds::numbers;
    return test(is_number ? JsonAs::number : JsonAs::text);
  }
  const std::string as_numbers =
      test(purpose == Purpose::matching ? JsonAs::strict_number : JsonAs::number);
  return fmt::format("COALESCE({}, {})", as_numbers, test(JsonAs::text));
}

}  // namespace easel
