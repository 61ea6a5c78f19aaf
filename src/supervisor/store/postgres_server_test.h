#pragma once

#include <pwd.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <stdexcept>
#include <string>
#include <vector>

#include "base/process.h"
#include "base/temporary_folder_test.h"
#include "base/text.h"
#include "supervisor/store/postgres_link.h"

namespace easel {

// Debian's PostgreSQL in a temporary folder, reached through a socket there. The tests share one.
class PostgresServer {
 public:
  static PostgresServer& shared() {
    static PostgresServer server;
    return server;
  }
  PostgresServer(const PostgresServer&) = delete;
  PostgresServer& operator=(const PostgresServer&) = delete;
  ~PostgresServer() { run("pg_ctl", {"stop", "--mode=immediate", "--silent"}); }

  // Gives its URL.
  std::string create_database() {
    const std::string name = fmt::format("test{}", ++databases_);
    PostgresLink::open(url_of("postgres")).value()->run_script("CREATE DATABASE " + name);
    return url_of(name);
  }

  void restart() { must_run("pg_ctl", {"restart", "--silent", "--log=" + log_file()}); }

 private:
  PostgresServer() {
    const passwd* nobody = getpwnam("nobody");
    // PostgreSQL refuses to run as root.
    if (getuid() == 0 && chown(folder_.path.c_str(), nobody->pw_uid, nobody->pw_gid) == 0) {
      as_owner_ = {"setpriv", fmt::format("--reuid={}", nobody->pw_uid),
                   fmt::format("--regid={}", nobody->pw_gid), "--clear-groups"};
    }
    must_run("pg_ctl",
             {"initdb", "--silent",
              "--options=--no-sync --auth=trust --username=easel --encoding=UTF8 --no-locale"});
    must_run("pg_ctl", {"start", "--silent", "--log=" + log_file(),
                        "--options=--fsync=off --listen_addresses= -k " + folder_.path.string()});
  }

  static Path programs() {
    Path newest;
    for (const Path& version : std::filesystem::directory_iterator("/usr/lib/postgresql"))
      newest = std::max(newest, version);
    return newest / "bin";
  }

  std::string log_file() const { return folder_.path / "log"; }
  std::string url_of(const std::string& database) const {
    return fmt::format("host={} port=5432 user=easel dbname={}", folder_.path.string(), database);
  }

  bool run(const char* program, const std::vector<std::string>& arguments) const {
    std::vector<std::string> words = {"env", "--ignore-environment", "--chdir=/",
                                      "PATH=/usr/bin:/bin"};
    words.insert(words.end(), as_owner_.begin(), as_owner_.end());
    words.insert(words.end(), {programs() / program, "--pgdata", folder_.path / "data"});
    words.insert(words.end(), arguments.begin(), arguments.end());
    pid_t child = 0;
    int status = 1;
    if (posix_spawnp(&child, "env", nullptr, nullptr, to_pointers(words).data(), environ) == 0)
      waitpid(child, &status, 0);
    return status == 0;
  }

  void must_run(const char* program, const std::vector<std::string>& arguments) const {
    if (!run(program, arguments))
      throw std::runtime_error(fmt::format("{} {} failed", program, join(arguments, " ")));
  }

  TemporaryFolder folder_;
  std::vector<std::string> as_owner_;
  int databases_ = 0;
};

}  // namespace easel
