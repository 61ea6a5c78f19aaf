#pragma once

#include <map>
#include <span>

#include "base/packing.h"
#include "model/journal/step_row.h"

namespace easel {

// What a run has added since its last commit. It is stored in one transaction.
struct JournalBatch {
  bool is_empty() const { return entries.empty() && rows_by_page.empty(); }

  std::string entries;
  std::map<std::int64_t, std::string> rows_by_page;
  std::int64_t step_count = 0;
  Json usage;  // of the steps that have ended in it

  EASEL_MEMBERS(entries, rows_by_page, step_count, usage)
};

// The stored entries of one generation, in order.
using Batches = std::vector<std::string>;

// Takes the packer's values, as they are stored: behind a byte that says if they are compressed.
std::string take_for_storing(Packer& packer);

// True for a batch of store format 6.
bool is_heap_batch(std::string_view batch);

std::vector<StepRow> unpack_rows(std::string_view stored);

// Reads a journal's entries in order, and holds one batch of them at a time.
class EntryReader {
 public:
  // They must outlive it.
  explicit EntryReader(std::span<const Batches> generations);
  EntryReader(const EntryReader&) = delete;

  // Nothing at the end.
  std::optional<Entry> next();

 private:
  std::vector<std::string_view> unread_;  // the last batch first
  std::string batch_;
  Unpacker unpacker_;
};

}  // namespace easel
