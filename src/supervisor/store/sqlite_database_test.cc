#include "supervisor/store/sqlite_database.h"

#include <gmock/gmock.h>

#include <future>

#include "base/temporary_folder_test.h"

namespace easel {
namespace {

TEST(SqliteStore, ReusesItsLogAlthoughReadsAlwaysOverlap) {
  constexpr std::size_t log_bytes_max = 5 * limits::mib;
  const TemporaryFolder folder;
  const std::unique_ptr<Database> writer =
      open_sqlite_store(folder.path / "store.db", log_bytes_max);
  writer->run_script("CREATE TABLE notes (body TEXT)");
  const std::array readers = {writer->open_another(), writer->open_another()};
  std::array<std::optional<Transaction>, 2> reads;

  for (std::size_t round = 0; round < 40; ++round) {
    // Each read ends only once the next has begun, unless that one is made to wait.
    const std::size_t next = round % 2;
    auto beginning = std::async(std::launch::async, [&] {
      reads.at(next).emplace(*readers.at(next), Intent::reading);
      readers.at(next)->number("SELECT COUNT(*) FROM notes");
    });
    beginning.wait_for(Milliseconds(50));
    reads.at(1 - next).reset();
    beginning.get();

    writer->insert("notes", {{"body", std::string(limits::mib, 'x')}});
    ASSERT_LT(std::filesystem::file_size(folder.path / "store.db-wal"), 2 * log_bytes_max);
  }
}

}  // namespace
}  // namespace easel
