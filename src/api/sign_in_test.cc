#include "api/sign_in.h"

#include <gtest/gtest.h>

#include "base/limits.h"

namespace easel {
namespace {

std::string code_of(const std::string& path) { return std::string(split_once(path, '=').second); }

TEST(SignInLinks, ALinkExpires) {
  SignInLinks links;
  const Instant start = Clock::now();
  const std::string early = code_of(links.issue("one", start));
  const std::string late = code_of(links.issue("two", start));
  EXPECT_EQ(links.redeem(early, start + limits::sign_in_link_age_max - Milliseconds(1)), "one");
  EXPECT_EQ(links.redeem(late, start + limits::sign_in_link_age_max), std::nullopt);
}

TEST(SignInLinks, TheOldestMakesRoom) {
  SignInLinks links;
  const std::string first = code_of(links.issue("first"));
  const std::string second = code_of(links.issue("second"));
  for (std::size_t count = 2; count <= limits::sign_in_links_max; ++count) links.issue("more");
  EXPECT_EQ(links.redeem(first), std::nullopt);
  EXPECT_EQ(links.redeem(second), "second");
}

}  // namespace
}  // namespace easel
