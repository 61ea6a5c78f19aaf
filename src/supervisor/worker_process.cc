#include "supervisor/worker_process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <csignal>
#include <cstring>

#include "base/process.h"
#include "worker/protocol.h"

namespace easel {
namespace {

// A worker runs users' code, so it gets none of the secrets that the server's environment may hold.
std::vector<std::string> worker_environment() {
  std::vector<std::string> variables;
  for (const char* name :
       {"TZ", "LANG", "LC_ALL", "LD_LIBRARY_PATH", "SSL_CERT_FILE", "SSL_CERT_DIR"}) {
    if (const auto value = environment_variable(name))
      variables.push_back(fmt::format("{}={}", name, *value));
  }
  return variables;
}

// `descriptors` become the child's 3, 4 and so on.
Result<pid_t> start_child(const std::vector<int>& descriptors) {
  // Copies with high numbers, so that placing one cannot overwrite another.
  std::vector<Descriptor> copies;
  for (const int descriptor : descriptors) {
    if (!copies.emplace_back(fcntl(descriptor, F_DUPFD_CLOEXEC, 16)))
      return fail_with_errno("Cannot start a worker");
  }
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  int number = worker_descriptor::channel;
  for (const Descriptor& copy : copies)
    posix_spawn_file_actions_adddup2(&actions, copy.get(), number++);
  posix_spawn_file_actions_addclosefrom_np(&actions, number);

  std::vector<std::string> variables = worker_environment();
  std::vector<char*> environment;
  environment.reserve(variables.size() + 1);
  for (std::string& variable : variables) environment.push_back(variable.data());
  environment.push_back(nullptr);
  std::string program = "easel";
  std::string command = "worker";
  const std::array<char*, 3> arguments = {program.data(), command.data(), nullptr};

  // This path stays true to the running binary, even after an upgrade has replaced the file.
  pid_t pid = 0;
  const int error =
      posix_spawn(&pid, "/proc/self/exe", &actions, nullptr, arguments.data(), environment.data());
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) return fail("Cannot start a worker: {}", std::strerror(error));
  return pid;
}

}  // namespace

Result<std::unique_ptr<WorkerProcess>> WorkerProcess::spawn(EventLoop& loop, int listener,
                                                            Channel::Handlers handlers) {
  std::array<int, 2> pair{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0, pair.data()) != 0)
    return fail_with_errno("Cannot start a worker");
  Descriptor ours(pair[0]);
  const Descriptor theirs(pair[1]);

  const Descriptor memory(memfd_create("easel-pulse", MFD_CLOEXEC));
  if (!memory || ftruncate(memory.get(), sizeof(Pulse)) != 0)
    return fail_with_errno("Cannot start a worker");
  void* mapped = mmap(nullptr, sizeof(Pulse), PROT_READ | PROT_WRITE, MAP_SHARED, memory.get(), 0);
  if (mapped == MAP_FAILED) return fail_with_errno("Cannot start a worker");
  std::unique_ptr<WorkerProcess> worker(new WorkerProcess);
  worker->pulse_ = new (mapped) Pulse;

  std::vector<int> descriptors = {theirs.get(), memory.get()};
  if (listener >= 0) descriptors.push_back(listener);
  worker->pid_ = TRY(start_child(descriptors));
  worker->is_running_ = true;
  worker->channel_.emplace(loop, std::move(ours), std::move(handlers));
  return worker;
}

WorkerProcess::~WorkerProcess() {
  if (is_running_) reap();
  munmap(pulse_, sizeof(Pulse));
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
  if (WIFSIGNALED(status))
    return fmt::format("was ended by signal {} ({})", WTERMSIG(status),
                       strsignal(WTERMSIG(status)));
  return fmt::format("exited with status {}", WEXITSTATUS(status));
}

}  // namespace easel
