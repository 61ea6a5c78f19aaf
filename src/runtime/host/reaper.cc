#include "runtime/host/reaper.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <filesystem>

#include "base/files.h"
#include "base/json.h"
#include "base/process.h"
#include "base/text.h"

namespace easel {
namespace {

constexpr int order_descriptor = 3;
constexpr int report_descriptor = 4;

Result<pid_t> start(const Json& order) {
  auto command = order.at("command").get<std::vector<std::string>>();
  auto variables = order.at("environment").get<std::vector<std::string>>();
  std::vector<char*> environment = to_pointers(variables);
  environ = environment.data();  // the program is looked for on its own PATH

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETPGROUP);
  pid_t pid = 0;
  const int error = posix_spawnp(&pid, command[0].c_str(), nullptr, &attributes,
                                 to_pointers(command).data(), environ);
  environ = nullptr;
  if (error == 0) return pid;
  return fail(error == ENOENT ? ErrorCode::not_found : ErrorCode::failed, "cannot start {}: {}",
              command[0], std::strerror(error));
}

// The program's exit status, or nothing if the worker closes its pipe first.
std::optional<int> wait_for(pid_t program, int child_signals) {
  while (true) {
    int status = 0;
    for (pid_t ended = 0; (ended = waitpid(-1, &status, WNOHANG)) > 0;) {
      if (ended == program) return status;
    }
    std::array<pollfd, 2> watched = {{{child_signals, POLLIN}, {report_descriptor, 0}}};
    poll(watched.data(), watched.size(), -1);
    if (watched[1].revents != 0) return std::nullopt;
    signalfd_siginfo signal{};
    std::ignore = read(child_signals, &signal, sizeof signal);
  }
}

// Each orphan becomes a child of this process, even one that has left the program's group.
void kill_descendants(pid_t program) {
  kill(-program, SIGKILL);
  do {
    const std::string children =
        read_file(fmt::format("/proc/self/task/{}/children", getpid())).value_or("");
    for (const std::string_view child : split(trim(children), ' ')) {
      if (const auto pid = parse_integer(child)) kill(static_cast<pid_t>(*pid), SIGKILL);
    }
  } while (wait(nullptr) > 0);
}

Result<std::string> keep(const Json& order, const std::string& folder) {
  if (chdir(folder.c_str()) != 0) return fail_with_errno("cannot enter the folder " + folder);
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGCHLD);
  const int child_signals = signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK);
  const pid_t program = TRY(start(order));
  const std::optional<int> status = wait_for(program, child_signals);
  kill_descendants(program);
  return status == 0 ? "" : describe_exit(status.value_or(SIGKILL));
}

}  // namespace

void run_reaper() {
  // No signal that is meant for the server may end this before the program.
  setsid();
  std::signal(SIGCHLD, SIG_DFL);
  sigset_t all;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, nullptr);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  prctl(PR_SET_NAME, "easel-reaper");

  const Json order =
      parse_json(read_file(fmt::format("/proc/self/fd/{}", order_descriptor)).value()).value();
  close(order_descriptor);
  fcntl(report_descriptor, F_SETFD, FD_CLOEXEC);

  std::string folder = text_member(order, "folder");
  const bool is_temporary = folder.empty();
  if (is_temporary) {
    folder = std::filesystem::temp_directory_path() / "easel-XXXXXX";
    mkdtemp(folder.data());
  }
  const Result<std::string> how = keep(order, folder);
  std::error_code ignored;
  if (is_temporary) std::filesystem::remove_all(folder, ignored);

  const std::string report =
      to_text(how ? Json{{"how", *how}}
                  : Json{{"error", how.error().message},
                         {"isMissing", how.error().code == ErrorCode::not_found}});
  std::ignore = write(report_descriptor, report.data(), report.size());
  std::_Exit(0);
}

}  // namespace easel
