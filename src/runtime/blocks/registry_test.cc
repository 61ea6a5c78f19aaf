#include "runtime/blocks/registry.h"

#include <gmock/gmock.h>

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

}  // namespace
}  // namespace easel
