#pragma once

#include "base/files.h"
#include "base/limits.h"
#include "base/net/port_load.h"
#include "base/net/waiting.h"

namespace easel {

// A large reply is written this much at a time, so that other connections are served in between.
inline constexpr std::size_t bytes_per_turn = 4 * limits::mib;

// The rest of a reply that its caller reads slowly, kept in a file with no name instead of memory.
class SpilledReply {
 public:
  // Null where the port's share of the disk is used up, or the disk refuses.
  // `bytes` must outlive the task.
  static Task<std::unique_ptr<SpilledReply>> write(EventLoop& loop, PortLoad& load, Path folder,
                                                   std::string_view bytes);

  SpilledReply(PortLoad& load, Descriptor file, std::size_t size);
  SpilledReply(const SpilledReply&) = delete;
  SpilledReply& operator=(const SpilledReply&) = delete;
  ~SpilledReply() { load_.release_disk(size_); }

  bool is_all_read() const { return position_ == size_; }
  // Empty if the file cannot be read.
  std::string read_piece();

 private:
  PortLoad& load_;
  Descriptor file_;
  std::size_t size_;
  std::size_t position_ = 0;
};

}  // namespace easel
