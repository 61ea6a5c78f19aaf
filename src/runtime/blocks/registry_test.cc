#include "runtime/blocks/registry.h"

#include <gmock/gmock.h>

#include "model/canvas/canvas_test.h"
#include "runtime/script/compiler.h"

namespace easel {
namespace {

TEST(Blocks, EveryExampleIsValid) {
  const Catalog catalog = built_in_catalog();
  ScriptCache cache;
  ScriptCompiler compiler{cache};
  ASSERT_GT(catalog.specs().size(), 20);
  for (const BlockSpec* spec : catalog.specs()) {
    const Kind kind = spec->refusal_on(Kind::route).empty() ? Kind::route : Kind::flow;
    Canvas canvas = Canvas::starter(kind);
    canvas.add("jsrunner", {{"value", "return 1"}});  // for examples that name a block
    const std::string key = canvas.add(spec->type, parse_json(spec->example).value()).key;
    const Validation validation =
        validate(canvas, {kind, catalog, std::bind_front(&ScriptCompiler::compile, &compiler)});
    EXPECT_THAT(validation.issues.error_messages(), testing::IsEmpty()) << key;
    EXPECT_TRUE(build_plan({kind}, canvas, validation.scripts, find_block_type)) << key;
  }
}

TEST(Blocks, TakeOrRefuseALongIntegerInAnyField) {
  const Json long_integer = parse_json("123456789012345678901234567890").value();
  std::size_t taken = 0;
  for (const BlockSpec* spec : test_catalog().specs()) {
    const Json example = parse_json(spec->example).value();
    std::vector<std::string> places;
    places.reserve(spec->fields.size());
    for (const Field& field : spec->fields) places.push_back("/" + field.name);
    const Json leaves = example.flatten();
    for (const auto& [pointer, value] : leaves.items()) places.push_back(pointer);

    for (const std::string& place : places) {
      if (place.empty()) continue;
      SCOPED_TRACE(spec->type + place);
      Json data = example;
      data[Json::json_pointer(place)] = long_integer;
      Canvas canvas =
          Canvas::starter(spec->refusal_on(Kind::route).empty() ? Kind::route : Kind::flow);
      canvas.add(spec->type, data);
      const Validation validation = validation_of(canvas);
      if (validation.issues.has_errors()) continue;
      ++taken;
      EXPECT_TRUE(build_plan({canvas.kind}, canvas, validation.scripts, find_block_type));
    }
  }
  EXPECT_GT(taken, 20);
}

}  // namespace
}  // namespace easel
