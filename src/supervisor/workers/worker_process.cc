#include "supervisor/workers/worker_process.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <csignal>
#include <cstring>

#include "base/process.h"
#include "protocol/lifecycle.h"

namespace easel {

Result<std::unique_ptr<WorkerProcess>> WorkerProcess::spawn(EventLoop& loop, int listener,
                                                            Channel::Handlers handlers) {
  std::array<int, 2> pair{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0, pair.data()) != 0)
    return fail_with_errno("Cannot start a worker");
  Descriptor ours(pair[0]);
  const Descriptor theirs(pair[1]);

  const Descriptor memory(memfd_create("easel-heartbeat", MFD_CLOEXEC));
  if (!memory || ftruncate(memory.get(), sizeof(Heartbeat)) != 0)
    return fail_with_errno("Cannot start a worker");
  void* mapped =
      mmap(nullptr, sizeof(Heartbeat), PROT_READ | PROT_WRITE, MAP_SHARED, memory.get(), 0);
  if (mapped == MAP_FAILED) return fail_with_errno("Cannot start a worker");
  std::unique_ptr<WorkerProcess> worker(new WorkerProcess);
  worker->heartbeat_ = new (mapped) Heartbeat;

  std::vector<int> descriptors = {theirs.get(), memory.get()};
  if (listener >= 0) descriptors.push_back(listener);
  worker->pid_ = TRY(start_self("worker", worker_descriptor::channel, descriptors));
  worker->is_running_ = true;
  worker->channel_.emplace(loop, std::move(ours), std::move(handlers));
  return worker;
}

WorkerProcess::~WorkerProcess() {
  if (is_running_) reap();
  munmap(heartbeat_, sizeof(Heartbeat));
}

void WorkerProcess::kill() const {
  if (is_running_) ::kill(pid_, SIGKILL);
}

std::string WorkerProcess::reap() {
  kill();  // does nothing to one that is already on its way out
  int status = 0;
  while (waitpid(pid_, &status, 0) < 0 && errno == EINTR) {
  }
  is_running_ = false;
  return describe_exit(status);
}

}  // namespace easel
