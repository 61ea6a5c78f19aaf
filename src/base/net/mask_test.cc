#include "base/net/mask.h"

#include <gmock/gmock.h>

#include "base/crypto.h"
#include "base/net/url.h"
#include "base/property_test.h"

namespace easel {
namespace {

std::string any_secret() {
  return "s3" + any_text_of({"a", "Z", "7", " ", "\"", "\\", "/", "+", "%", "é", "\n"}, 12) +
         "cr3t";
}

std::string any_filler() { return any_text_of({"x", " ", "s3", "=", "\"", "ü"}, 6); }

Mask mask_of(const std::vector<std::string>& secrets) {
  Mask mask;
  for (const std::string& secret : secrets) mask.add(secret);
  return mask;
}

TEST(Mask, HidesASecretHoweverItIsEncoded) {
  EXPECT_TRUE(holds([] {
    const std::string secret = any_secret();
    const Mask mask = mask_of({secret});
    const std::string text = any_filler() + secret + any_filler();
    for (const std::string& form :
         {text, to_text(text), to_text(to_text(text)), percent_encode(text)}) {
      RC_ASSERT(mask.apply(form).contains(masked));
      RC_ASSERT(!mask.apply(form).contains("cr3t"));
    }
    RC_ASSERT(mask.apply(to_base64(text)).contains(masked));
  }));
}

TEST(Mask, LeavesOtherTextAlone) {
  EXPECT_TRUE(holds([] {
    const std::string text = any_filler();
    RC_ASSERT(mask_of({any_secret()}).apply(text) == text);
  }));
}

TEST(Mask, KeepsJsonValid) {
  EXPECT_TRUE(holds([] {
    const std::string secret = any_secret();
    const Json json = {
        {any_filler() + secret, Json::array({secret + any_filler(), 12345678, "open"})}};
    const Result<Json> shown =
        parse_json(mask_of({secret, "12345678"}).apply_to_json(to_text(json)));
    RC_ASSERT(shown.has_value());
    RC_ASSERT(!to_text(*shown).contains("cr3t") && !to_text(*shown).contains("1234"));
    RC_ASSERT(shown->front().back() == "open");
  }));
}

TEST(Mask, LeavesNoPartOfSecretsThatOverlap) {
  EXPECT_EQ(mask_of({"abcdefgh", "efghijkl"}).apply("<abcdefghijkl>"), "<********>");
}

TEST(Mask, HidesTheStartOfASecretThatWasCut) {
  EXPECT_EQ(mask_of({"0123456789abcdef"}).apply("key 0123456789…"), "key ********…");
}

TEST(Mask, CoversEveryTextOfAnError) {
  const Error shown = mask_of({"hunter22"}).apply(invalid_field("url", "has hunter22").error());
  EXPECT_EQ(shown.message, "url: has ********");
  EXPECT_EQ(shown.problems.at(0).reason, "has ********");
}

}  // namespace
}  // namespace easel
