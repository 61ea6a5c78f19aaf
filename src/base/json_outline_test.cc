#include <gmock/gmock.h>

#include "base/json.h"
#include "base/limits.h"

namespace easel {
namespace {

// Padding moves each character to every place in a block, and across the edge between two.
void for_each_padding(const std::string& text, const auto& check) {
  for (std::size_t before = 0; before < 130; ++before) {
    SCOPED_TRACE(fmt::format("{} spaces before {}", before, text));
    check(outline_json(std::string(before, ' ') + text + std::string(70, ' ')));
  }
}

std::string nested(std::size_t depth, const std::string& at_each_level) {
  std::string text;
  for (std::size_t level = 0; level < depth; ++level) text += "[" + at_each_level;
  return text + "0" + std::string(depth, ']');
}

TEST(JsonOutline, FindsALongIntegerWhereverItLies) {
  const std::map<std::string, bool> cases = {
      {"[1234567890123456]", true},          {R"(["\"", -1234567890123456])", true},
      {R"(["\\", 1234567890123456])", true}, {"[123456789012345,123456789012345]", false},
      {"[0.1234567890123456789]", false},    {R"(["1234567890123456"])", false},
      {R"(["\" 1234567890123456"])", false}};
  for (const auto& [text, is_long] : cases) {
    for_each_padding(text, [&](const Result<JsonOutline>& outline) {
      EXPECT_EQ(outline.value().has_long_integer, is_long);
    });
  }
}

TEST(JsonOutline, CountsOnlyTheBracketsOutsideTexts) {
  for (const char* filler : {"", R"("]}",)", R"("[{",)", R"("\"]",)", R"("\\",)"}) {
    for_each_padding(nested(limits::json_depth_max, filler),
                     [](const Result<JsonOutline>& outline) { EXPECT_TRUE(outline); });
    for_each_padding(nested(limits::json_depth_max + 1, filler),
                     [](const Result<JsonOutline>& outline) { EXPECT_FALSE(outline); });
  }
}

}  // namespace
}  // namespace easel
