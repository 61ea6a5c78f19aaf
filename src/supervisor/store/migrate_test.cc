#include "supervisor/store/migrate.h"

#include <gmock/gmock.h>

#include "base/temporary_folder_test.h"
#include "supervisor/store/sqlite_database.h"

namespace easel {
namespace {

constexpr std::array<Asset, 3> steps = {
    {{"001", "CREATE TABLE a (n BIGINT); INSERT INTO a VALUES (1)"},
     {"002", "INSERT INTO a VALUES (2)"},
     {"003", "INSERT INTO missing VALUES (3)"}}};

class Migrating : public testing::Test {
 protected:
  Result<> up_to(std::size_t count) { return migrate(*database_, std::span(steps).first(count)); }
  std::int64_t sum() { return database_->number("SELECT SUM(n) FROM a"); }

  TemporaryFolder folder_;
  std::unique_ptr<Database> database_ = open_sqlite_store(folder_.path / "store.db");
};

TEST_F(Migrating, AppliesEachOnce) {
  ASSERT_TRUE(up_to(1));
  ASSERT_TRUE(up_to(2));
  ASSERT_TRUE(up_to(2));
  EXPECT_EQ(sum(), 3);
}

TEST_F(Migrating, AFailureLeavesTheOldFormat) {
  ASSERT_TRUE(up_to(1));
  EXPECT_THROW(std::ignore = up_to(3), StoreFault);
  EXPECT_EQ(sum(), 1);
  EXPECT_TRUE(up_to(1));
}

TEST_F(Migrating, RefusesANewerStore) {
  ASSERT_TRUE(up_to(2));
  EXPECT_THAT(up_to(1).error().message, testing::HasSubstr("newer Easel"));
}

TEST(Migrations, AreNumberedWithoutGaps) {
  std::size_t number = 0;
  for (const Asset& migration : migration_assets())
    EXPECT_THAT(migration.name, testing::StartsWith(fmt::format("{:03}_", ++number)));
  EXPECT_GT(number, 0);
}

}  // namespace
}  // namespace easel
