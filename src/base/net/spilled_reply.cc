#include "base/net/spilled_reply.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/limits.h"

namespace easel {
namespace {

constexpr std::size_t piece_bytes = 64 * limits::kib;

}  // namespace

Task<std::unique_ptr<SpilledReply>> SpilledReply::write(EventLoop& loop, PortLoad& load,
                                                        Path folder, std::string_view bytes) {
  if (!load.reserve_disk(bytes.size())) co_return nullptr;
  Descriptor file(open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0600));
  auto reply = std::make_unique<SpilledReply>(load, std::move(file), bytes.size());
  for (std::size_t start = 0; start < bytes.size(); start += bytes_per_turn) {
    if (start > 0) co_await yield(loop);
    if (!reply->file_ || !write_all(reply->file_, bytes.substr(start, bytes_per_turn)))
      co_return nullptr;
  }
  co_return reply;
}

SpilledReply::SpilledReply(PortLoad& load, Descriptor file, std::size_t size)
    : load_(load), file_(std::move(file)), size_(size) {}

std::string SpilledReply::read_piece() {
  std::string piece(std::min(piece_bytes, size_ - position_), '\0');
  const ssize_t count =
      pread(file_.get(), piece.data(), piece.size(), static_cast<off_t>(position_));
  piece.resize(std::max<ssize_t>(count, 0));
  position_ += piece.size();
  return piece;
}

}  // namespace easel
