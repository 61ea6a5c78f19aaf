#include "supervisor/store/sqlite_readers.h"

#include <filesystem>

namespace easel {

void SqliteReaders::enter(const std::function<void()>& checkpoint) {
  std::unique_lock lock(mutex_);
  if (count_ > 0 && is_checkpoint_due()) {
    changed_.wait(lock, [this] { return count_ == 0 || !is_checkpoint_due(); });
    if (count_ == 0) {
      checkpoint();
      checkpointed_bytes_ = log_bytes();
      changed_.notify_all();
    }
  }
  ++count_;
}

void SqliteReaders::leave() {
  const std::scoped_lock lock(mutex_);
  --count_;
  if (count_ == 0) changed_.notify_all();
}

std::uintmax_t SqliteReaders::log_bytes() const {
  std::error_code missing;
  const std::uintmax_t bytes = std::filesystem::file_size(log_, missing);
  return missing ? 0 : bytes;
}

bool SqliteReaders::is_checkpoint_due() const {
  const std::uintmax_t bytes = log_bytes();
  return bytes > log_bytes_max_ && bytes != checkpointed_bytes_;
}

}  // namespace easel
