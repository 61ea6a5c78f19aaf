#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>

#include "base/files.h"

namespace easel {

// Counts the connections that are reading one SQLite file. SQLite can reuse its write-ahead log
// only after a moment at which none is, so reads that always overlap would let it grow without
// bound. Once it is too long, this makes such a moment. Any thread may use it.
class SqliteReaders {
 public:
  SqliteReaders(const Path& file, std::size_t log_bytes_max)
      : log_(file.string() + "-wal"), log_bytes_max_(log_bytes_max) {}

  // It may wait for the other readers to leave, and then calls `checkpoint`.
  void enter(const std::function<void()>& checkpoint);
  void leave();

 private:
  std::uintmax_t log_bytes() const;
  bool is_checkpoint_due() const;

  const Path log_;
  const std::size_t log_bytes_max_;
  std::mutex mutex_;  // for the members below
  std::condition_variable changed_;
  std::size_t count_ = 0;
  // The file keeps this size from a checkpoint until the next write, which truncates it.
  std::uintmax_t checkpointed_bytes_ = 0;
};

}  // namespace easel
