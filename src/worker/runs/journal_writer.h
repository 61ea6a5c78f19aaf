#pragma once

#include <unordered_set>

#include "base/net/waiting.h"
#include "model/journal/batch.h"

namespace easel {

// Takes one run's entries and rows to the store, in order, in batches. One batch is on its way at a
// time.
class JournalWriter {
 public:
  // Ends once the batch is on disk.
  using Send = std::function<Task<>(JournalBatch batch)>;

  JournalWriter(EventLoop& loop, Send send) : loop_(loop), send_(std::move(send)), timer_(loop) {}

  void add(const Entry& entry);
  // It leaves out a large answer that the journal has already.
  void add_answer(CallEnd end, const std::string& answer);
  void add(const StepRow& row);
  void add_usage(const Json& usage) { easel::add_usage(usage_, usage); }
  // What the journal has from before.
  void note_stored_answer(const std::string& digest) { digests_.insert(digest); }
  void note_stored_bytes(std::size_t bytes) { stored_bytes_ += bytes; }

  // Sends what it has as soon as the run next waits.
  void hurry();
  Task<> until_committed();
  // Calls back once what it has now is on disk.
  void when_committed(Callback callback) { callbacks_.push_back(std::move(callback)); }
  // Waits for the batch on its way, and gives what is left for the caller to send.
  Task<JournalBatch> finish();

  // As stored, which is compressed.
  std::size_t stored_bytes() const { return stored_bytes_; }
  bool is_behind() const;

  // Called before each batch is made, so that steps which are still running get their rows.
  Callback before_batch;
  // Called after each batch is on disk.
  Callback after_batch;

 private:
  void note_addition();
  void flush();
  Task<> send_all();
  JournalBatch take_batch();

  EventLoop& loop_;
  Send send_;
  Timer timer_;
  Packer entries_;
  std::map<std::int64_t, Packer> rows_;  // by page
  std::size_t row_bytes_ = 0;
  std::int64_t step_count_ = 0;
  Json usage_;
  std::unordered_set<std::string> digests_;
  std::size_t stored_bytes_ = 0;
  std::vector<Callback> callbacks_;  // for what is unsent
  bool has_unsent_ = false;
  bool is_due_ = false;
  TaskGroup sending_;
};

// The start of a SHA-256, which is plenty to tell requests and answers apart.
std::string short_digest(std::string_view bytes);

}  // namespace easel
