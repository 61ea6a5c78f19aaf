#pragma once

#include "base/environment.h"
#include "base/net/event_loop.h"
#include "supervisor/sessions/events.h"
#include "supervisor/store/store.h"

namespace easel {

// Stores the recordings that workers send, many in one commit, and prunes the old ones. No request
// waits for it, so a crash can lose the last moment's recordings.
class RecordingLog {
 public:
  RecordingLog(EventLoop& loop, Store& store, const Events& events, const Limits& limits);

  // `recording` is one of those in message::recording.
  void add(Environment environment, Json recording);
  void flush();

 private:
  using Queued = std::pair<Recording, std::string>;

  void write(std::vector<Queued> batch);
  void prune();

  Store& store_;
  const Events& events_;
  const Limits& limits_;
  Timer flush_timer_;
  Timer prune_timer_;
  std::vector<Queued> queued_;
};

}  // namespace easel
