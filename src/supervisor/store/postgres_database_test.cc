#include "supervisor/store/postgres_database.h"

#include <gtest/gtest.h>

#include <thread>

#include "supervisor/store/postgres_server_test.h"

namespace easel {
namespace {

class TwoNodes : public testing::Test {
 protected:
  TwoNodes() {
    first_->run_script("CREATE TABLE counter (total BIGINT); INSERT INTO counter VALUES (0)");
  }

  static std::int64_t total_in(Database& database) {
    return database.number("SELECT total FROM counter");
  }

  // A connection that takes long to come back is an outage too.
  static std::int64_t total_once_back(Database& database) {
    for (const Instant deadline = Clock::now() + std::chrono::seconds(30);;) {
      try {
        return total_in(database);
      } catch (const StoreOutage&) {
        if (Clock::now() > deadline) throw;
      }
      std::this_thread::sleep_for(Milliseconds(20));
    }
  }

  std::string url_ = PostgresServer::shared().create_database();
  std::unique_ptr<Database> first_ = open_postgres_store(url_).value();
  std::unique_ptr<Database> second_ = open_postgres_store(url_).value();
};

TEST_F(TwoNodes, TakeTurnsToWrite) {
  const auto count_up = [](Database* database) {
    for (int i = 0; i < 200; ++i) {
      Transaction transaction(*database);
      database->query("UPDATE counter SET total = ?", {total_in(*database) + 1});
      transaction.commit();
    }
  };
  std::thread other(count_up, second_.get());
  count_up(first_.get());
  other.join();
  EXPECT_EQ(total_in(*first_), 400);
}

TEST_F(TwoNodes, AReaderDoesNotWaitForAWriter) {
  const Transaction writing(*first_);
  first_->query("UPDATE counter SET total = 1 RETURNING total");
  const Transaction reading(*second_, Intent::reading);
  EXPECT_EQ(total_in(*second_), 0);
}

TEST_F(TwoNodes, ALockHasOneHolder) {
  for (const char* name : {"lead", "release", "job 1", "job 2"}) {
    EXPECT_TRUE(first_->try_lock(name));
    EXPECT_FALSE(second_->try_lock(name));
    EXPECT_TRUE(second_->is_locked(name));
    EXPECT_TRUE(first_->is_locked(name));
    first_->unlock(name);
    EXPECT_FALSE(second_->is_locked(name));
    EXPECT_TRUE(second_->try_lock(name));
  }
}

TEST_F(TwoNodes, AfterARestartOnlyFreeLocksAreTakenBack) {
  ASSERT_TRUE(first_->try_lock("kept") && first_->try_lock("lost"));
  PostgresServer::shared().restart();
  total_once_back(*second_);
  ASSERT_TRUE(second_->try_lock("lost"));
  total_once_back(*first_);
  EXPECT_FALSE(first_->try_lock("lost"));
  EXPECT_TRUE(second_->is_locked("kept"));
}

TEST_F(TwoNodes, ATransactionDoesNotGoOnOverANewConnection) {
  const auto write_across_a_restart = [&] {
    Transaction transaction(*first_);
    first_->query("UPDATE counter SET total = 1 RETURNING total");
    PostgresServer::shared().restart();
    first_->query("UPDATE counter SET total = total + 10");
    transaction.commit();
  };
  EXPECT_THROW(write_across_a_restart(), StoreOutage);
  EXPECT_EQ(total_once_back(*first_), 0);
}

}  // namespace
}  // namespace easel
