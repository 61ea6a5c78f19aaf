#pragma once

#include <sys/types.h>

#include "base/net/channel.h"
#include "protocol/heartbeat.h"

namespace easel {

// One child process, and the channel to it. Destroying this kills it.
class WorkerProcess {
 public:
  // `listener` is -1 for a worker that serves no port.
  static Result<std::unique_ptr<WorkerProcess>> spawn(EventLoop& loop, int listener,
                                                      Channel::Handlers handlers);
  ~WorkerProcess();

  pid_t pid() const { return pid_; }
  Channel& channel() { return *channel_; }
  const Heartbeat& heartbeat() const { return *heartbeat_; }

  void kill() const;
  // Collects a process whose channel has closed, and says how it ended.
  std::string reap();
  static constexpr std::string_view clean_exit = "exited with status 0";

 private:
  WorkerProcess() = default;

  pid_t pid_ = 0;
  bool is_running_ = false;
  Heartbeat* heartbeat_ = nullptr;
  std::optional<Channel> channel_;
};

}  // namespace easel
