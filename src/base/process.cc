#include "base/process.h"

#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>

namespace easel {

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

void raise_descriptor_limit() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

}  // namespace easel
