#include "base/process.h"

#include <fcntl.h>
#include <pwd.h>
#include <sched.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <fstream>

#include "base/files.h"
#include "base/text.h"

namespace easel {
namespace {

// A worker gets no credentials: only what the C library, OpenSSL and instruments such as the
// sanitizers read.
bool is_inherited(std::string_view name) {
  constexpr std::array<std::string_view, 10> names = {
      "TZ",         "TMPDIR",        "LANG",         "LC_ALL",       "LD_LIBRARY_PATH",
      "LD_PRELOAD", "SSL_CERT_FILE", "SSL_CERT_DIR", "ASAN_OPTIONS", "UBSAN_OPTIONS"};
  return std::ranges::count(names, name) > 0 || name.starts_with("FAKETIME");
}

}  // namespace

std::size_t private_memory_bytes(pid_t process) {
  std::size_t mapped_pages = 0;
  std::size_t resident_pages = 0;
  std::size_t shared_pages = 0;
  std::ifstream("/proc/" + std::to_string(process) + "/statm") >> mapped_pages >> resident_pages >>
      shared_pages;
  return (resident_pages - shared_pages) * static_cast<std::size_t>(getpagesize());
}

std::size_t usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

std::optional<std::string> environment_variable(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

std::map<std::string, std::string> all_environment_variables() {
  std::map<std::string, std::string> variables;
  for (char** entry = environ; *entry != nullptr; ++entry)
    variables.emplace(split_once(*entry, '='));
  return variables;
}

std::string host_name() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

std::string home_folder() {
  const passwd* user = getpwuid(getuid());
  return environment_variable("HOME").value_or(user != nullptr ? user->pw_dir : "/nonexistent");
}

Result<pid_t> start_self(std::string command, int first, const std::vector<int>& descriptors) {
  // The descriptors are first copied to high numbers, so that dup2() of one cannot overwrite
  // another.
  std::vector<Descriptor> copies;
  for (const int descriptor : descriptors) {
    if (!copies.emplace_back(fcntl(descriptor, F_DUPFD_CLOEXEC, 16)))
      return fail_with_errno("Cannot start a " + command);
  }
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  int number = first;
  for (const Descriptor& copy : copies)
    posix_spawn_file_actions_adddup2(&actions, copy.get(), number++);
  posix_spawn_file_actions_addclosefrom_np(&actions, number);

  std::vector<std::string> variables;
  for (const auto& [name, value] : all_environment_variables()) {
    if (is_inherited(name)) variables.push_back(fmt::format("{}={}", name, value));
  }
  std::vector<std::string> arguments = {"easel", std::move(command)};

  // /proc/self/exe names the running binary, even after an upgrade has replaced the file.
  pid_t pid = 0;
  const int error = posix_spawn(&pid, "/proc/self/exe", &actions, nullptr,
                                to_pointers(arguments).data(), to_pointers(variables).data());
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) return fail("Cannot start a {}: {}", arguments[1], std::strerror(error));
  return pid;
}

std::string describe_exit(int status) {
  if (WIFSIGNALED(status))
    return fmt::format("was ended by signal {} ({})", WTERMSIG(status),
                       strsignal(WTERMSIG(status)));
  return fmt::format("exited with status {}", WEXITSTATUS(status));
}

std::vector<char*> to_pointers(std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (std::string& text : texts) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

void raise_descriptor_limit() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

}  // namespace easel
