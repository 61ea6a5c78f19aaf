#include "base/json.h"

#include <gmock/gmock.h>

#include "base/json_struct.h"
#include "base/property_test.h"

namespace easel {
namespace {

TEST(Json, KeepsTheDigitsOfAnyInteger) {
  EXPECT_TRUE(holds([] {
    const std::string digits =
        any_of_these<std::string>({"1", "-9"}) + any_text_of({"0", "7", "9"}, 40);
    const std::string text = fmt::format(R"({{"n":{0},"list":[{0},"{0}"]}})", digits);
    RC_ASSERT(to_text(parse_json(text).value()) == text);
  }));
}

TEST(Json, TakesNoTextForALongInteger) {
  for (const char* text : {"\"\uFDD0123456789012345678901234567890\"", "\"\uFDD0\"",
                           "\"123456789012345678901234567890\""}) {
    const Json json = parse_json(text).value();
    EXPECT_TRUE(json.is_string());
    EXPECT_EQ(to_text(json), text);
  }
}

struct Order {
  std::string order_id = "none";
  std::optional<int> count;
  Nullable<std::string> note;
  std::vector<Milliseconds> waits;

  EASEL_MEMBERS(order_id, count, note, waits)
};

TEST(JsonStruct, WritesMembersInCamelCase) {
  EXPECT_EQ(to_text(json_of(Order{.waits = {Milliseconds(5)}})),
            R"({"orderId":"none","note":null,"waits":[5]})");
}

TEST(JsonStruct, KeepsTheDefaultOfWhatIsAbsentOrOfAnotherType) {
  const auto order = json_to<Order>({{"orderId", 7}, {"count", 2}, {"unknown", true}});
  EXPECT_EQ(order.order_id, "none");
  EXPECT_EQ(order.count, 2);
  EXPECT_FALSE(order.note);
}

}  // namespace
}  // namespace easel
