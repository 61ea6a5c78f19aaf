#pragma once

#include "runtime/connectors/sqlite/sqlite_file.h"

namespace easel {

// An SQLite file with the thread that works on it.
class SqliteThread {
 public:
  // Runs statements on that thread. It throws what fails, and the job's result is then that error.
  struct Access {
    // For Easel's own tables, whose rows are small.
    Json operator()(std::string sql, std::vector<Datum> values = {}) const;

    SqliteFile& file;
    HelperThread::Abandoned abandoned;
  };

  SqliteThread(EventLoop& loop, Path path, std::string setup)
      : thread_(loop), file_(std::make_shared<SqliteFile>(std::move(path), std::move(setup))) {}
  // Closing may write, so it happens on the thread too.
  ~SqliteThread() {
    thread_.post([file = std::move(file_)] {});
  }

  template <class T>
  Task<Result<T>> run(std::function<Result<T>(const Access&)> job) {
    return thread_.run<T>([file = file_, job = std::move(job)](HelperThread::Abandoned abandoned) {
      return job({*file, abandoned});
    });
  }

  // The same in one transaction, which is committed if the job succeeds.
  Task<Result<Json>> write(std::function<Result<Json>(const Access&)> job);

 private:
  HelperThread thread_;
  std::shared_ptr<SqliteFile> file_;
};

// Rows are JSON, in which bytes that are not UTF-8 become U+FFFD. Such a cell is read again as hex.
inline bool may_have_lost_bytes(std::string_view cell) { return cell.contains("\uFFFD"); }

// The setting that keeps an embedded store within its limit.
std::string size_limit_pragma();

}  // namespace easel
