#include "model/schema/check.h"

#include <gmock/gmock.h>

#include "base/property_test.h"

namespace easel {
namespace {

Schema any_schema(int depth) {
  switch (any_below(depth == 0 ? 4 : 7)) {
    case 0:
      return schema::text().between(1, 3);
    case 1:
      return schema::integer().between(-2, 5);
    case 2:
      return schema::boolean();
    case 3:
      return schema::choice({"GET", "PUT"});
    case 4:
      return schema::list(any_schema(depth - 1)).at_most(3);
    case 5:
      return schema::map(schema::text(), any_schema(depth - 1));
    default:
      return schema::object(
          {required("must", any_schema(depth - 1)), optional("may", any_schema(depth - 1))});
  }
}

Json any_value_of(const Schema& schema) {
  switch (schema.kind) {
    case Schema::Kind::text:
      return any_of_these<std::string>({"a", "é😀é", "12"});
    case Schema::Kind::integer:
      return any_below(8) - 2;
    case Schema::Kind::boolean:
      return any_below(2) == 0;
    case Schema::Kind::choice:
      return any_of_these(schema.choices);
    case Schema::Kind::list:
      return std::vector<Json>(any_below(4), any_value_of(schema.parts[0]));
    case Schema::Kind::map:
      return {{"key", any_value_of(schema.parts[1])}};
    default:
      Json object = {{"must", any_value_of(schema.fields[0].schema)}};
      if (any_below(2) == 0) object["may"] = any_value_of(schema.fields[1].schema);
      return object;
  }
}

// Puts what fits no schema here in place of one part of the value, and gives that part's path.
std::string spoil(Json& value, const std::string& path) {
  if (!value.is_structured() || value.empty() || any_below(3) == 0) {
    value = 0.5;
    return path;
  }
  const int place = any_below(static_cast<int>(value.size()));
  const auto part = std::next(value.begin(), place);
  if (value.is_array()) return spoil(*part, fmt::format("{}[{}]", path, place));
  return spoil(*part, path.empty() ? part.key() : path + "." + part.key());
}

TEST(Schema, TakesEveryValueOfItsOwnAsItIs) {
  EXPECT_TRUE(holds([] {
    const Schema schema = any_schema(3);
    const Json value = any_value_of(schema);
    RC_ASSERT(check(schema, value).empty());
    Json coerced = value;
    coerce(schema, coerced);
    RC_ASSERT(to_text(coerced) == to_text(value));
  }));
}

TEST(Schema, NamesTheOneFieldThatIsWrong) {
  EXPECT_TRUE(holds([] {
    const Schema schema =
        schema::object({required("must", any_schema(3)), optional("may", any_schema(1))});
    Json value = any_value_of(schema);
    const std::string path = spoil(value, "");
    const std::vector<Problem> problems = check(schema, value);
    RC_ASSERT(problems.size() == 1U);
    RC_ASSERT(problems.front().field == path);
  }));
}

TEST(Schema, ReadsAnArgumentThatCameAsText) {
  const Schema schema = schema::object(
      {optional("count", schema::integer()), optional("keys", schema::list(schema::text())),
       optional("name", schema::text()),
       optional("method", schema::choice({"GET"}).ignoring_case())});
  Json value = {{"count", "5"}, {"keys", R"(["a"])"}, {"name", "5"}, {"method", "get"}};
  coerce(schema, value);
  EXPECT_EQ(to_text(value), R"({"count":5,"keys":["a"],"name":"5","method":"GET"})");
}

TEST(Schema, TakesALongIntegerWhereItTakesText) {
  const Schema schema =
      schema::object({optional("text", schema::text()), optional("scalar", schema::scalar()),
                      optional("number", schema::number())});
  const std::string digits = "123456789012345678901234567890";
  Json value =
      parse_json(fmt::format(R"({{"text":{0},"scalar":{0},"number":{0}}})", digits)).value();
  coerce(schema, value);
  EXPECT_EQ(to_text(value), fmt::format(R"({{"text":"{0}","scalar":{0},"number":{0}}})", digits));
  ASSERT_EQ(check(schema, value).size(), 1);
  EXPECT_EQ(check(schema, value).front().field, "number");
}

}  // namespace

}  // namespace easel
