#include "runtime/blocks/control/backoff.h"

#include <gmock/gmock.h>

namespace easel {
namespace {

using testing::ElementsAre;

std::vector<std::int64_t> waits(Backoff::Type type, Milliseconds asked = {}) {
  const Backoff backoff{type, Milliseconds(100), Milliseconds(700)};
  return {backoff.before(1, asked).count(), backoff.before(2, asked).count(),
          backoff.before(3, asked).count(), backoff.before(4, asked).count()};
}

TEST(Backoff, GrowsByItsTypeUpToTheCap) {
  EXPECT_THAT(waits(Backoff::Type::none), ElementsAre(0, 0, 0, 0));
  EXPECT_THAT(waits(Backoff::Type::fixed), ElementsAre(100, 100, 100, 100));
  EXPECT_THAT(waits(Backoff::Type::linear), ElementsAre(100, 200, 300, 400));
  EXPECT_THAT(waits(Backoff::Type::exponential), ElementsAre(100, 200, 400, 700));
  EXPECT_THAT(waits(Backoff::Type::exponential_jitter),
              ElementsAre(testing::Le(100), testing::Le(200), testing::Le(400), testing::Le(700)));
}

TEST(Backoff, WaitsAsLongAsTheServerAsksUpToTheCap) {
  EXPECT_THAT(waits(Backoff::Type::linear, Milliseconds(250)), ElementsAre(250, 250, 300, 400));
  EXPECT_THAT(waits(Backoff::Type::none, Milliseconds(9000)), testing::Each(700));
}

}  // namespace
}  // namespace easel
