#pragma once

#include <vector>

#include "model/routes/recording.h"
#include "supervisor/sessions/sessions.h"

namespace easel {

// Stores the recordings that workers send, many in one commit, and prunes the old ones. No request
// waits for it, so a crash can lose the last moment's recordings.
class RecordingLog {
 public:
  RecordingLog(EventLoop& loop, Sessions& sessions);

  void add(Environment environment, RecordedRequest recorded);
  // Ends once all that was added is in the store, or has been lost to a fault of the store.
  Task<> until_stored();

 private:
  void flush();
  Task<> write(std::vector<RecordedRequest> batch);
  Task<> prune();
  void prune_after(Milliseconds wait);

  Sessions& sessions_;
  Timer flush_timer_;
  Timer prune_timer_;
  std::vector<RecordedRequest> queued_;
  std::size_t unstored_bytes_ = 0;  // with those that are being written
  std::size_t dropped_ = 0;
  TaskGroup writing_;
  TaskGroup pruning_;
};

}  // namespace easel
