#pragma once

#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "base/net/waiting.h"
#include "model/journal/entry.h"

namespace easel {

// Takes one run's entries to the store, in order, in batches. One batch is on its way at a time.
class JournalWriter {
 public:
  // Ends once the batch is on disk.
  using Send = std::function<Task<>(std::string batch)>;

  JournalWriter(EventLoop& loop, Send send, std::size_t bytes_so_far)
      : loop_(loop), send_(std::move(send)), timer_(loop), bytes_(bytes_so_far) {}

  void add(Entry entry);
  // Sends what it has as soon as the run next waits.
  void hurry();
  Task<> until_committed();

  std::size_t bytes() const { return bytes_ + unsent_bytes_; }
  bool is_behind() const;

  // Waits for the batch on its way, and gives what is left for the caller to send.
  Task<std::string> finish();

 private:
  void flush();
  Task<> send_all();

  EventLoop& loop_;
  Send send_;
  Timer timer_;
  std::size_t bytes_;
  std::size_t unsent_bytes_ = 0;
  std::vector<Entry> unsent_;
  std::vector<std::shared_ptr<Event>> waiters_;  // for what is unsent
  bool is_due_ = false;
  TaskGroup sending_;
};

}  // namespace easel
