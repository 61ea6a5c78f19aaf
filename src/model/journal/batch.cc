#include "model/journal/batch.h"

#include <algorithm>

#include "base/limits.h"
#include "base/zstd.h"

namespace easel {
namespace {

// A batch of store format 6 starts with the head of a list, which is neither of these.
constexpr char plain_mark = 1;
constexpr char compressed_mark = 2;

// Compressing less would cost more time than it saves room.
constexpr std::size_t compressed_bytes_min = 2 * limits::kib;

std::string expand(std::string_view stored) {
  const std::string_view content = stored.substr(1);
  return stored.starts_with(compressed_mark) ? decompress_zstd(content) : std::string(content);
}

}  // namespace

std::string take_for_storing(Packer& packer) {
  const std::string packed = packer.take();
  if (packed.empty()) return "";
  return packed.size() < compressed_bytes_min ? plain_mark + packed
                                              : compressed_mark + compress_zstd(packed);
}

bool is_heap_batch(std::string_view batch) {
  return !batch.starts_with(plain_mark) && !batch.starts_with(compressed_mark);
}

std::vector<StepRow> unpack_rows(std::string_view stored) {
  const std::string packed = expand(stored);
  std::vector<StepRow> rows;
  for (Unpacker unpacker(packed); !unpacker.is_at_end();) rows.push_back(unpacker.next<StepRow>());
  return rows;
}

EntryReader::EntryReader(std::span<const Batches> generations) {
  for (const Batches& batches : generations) {
    for (const std::string& batch : batches) {
      if (!is_heap_batch(batch)) unread_.emplace_back(batch);
    }
  }
  std::ranges::reverse(unread_);
}

std::optional<Entry> EntryReader::next() {
  if (unpacker_.is_at_end()) {
    if (unread_.empty()) return std::nullopt;
    batch_ = expand(unread_.back());
    unread_.pop_back();
    unpacker_ = Unpacker(batch_);
  }
  return unpacker_.next<Entry>();
}

}  // namespace easel
