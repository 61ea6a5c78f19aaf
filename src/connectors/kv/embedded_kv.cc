#include "base/limits.h"
#include "connectors/kv/embedded_commands.h"
#include "connectors/variant.h"

namespace easel {
namespace {

// Redis's strings, counters and expiry on SQLite. It outlives a crash of the process. A power cut
// may take back the last writes, as it may in Redis.
class EmbeddedKv : public KeyValueStore {
 public:
  EmbeddedKv(EventLoop& loop, const Json& settings)
      : loop_(loop),
        file_(loop, text_member(settings, "path"),
              "PRAGMA synchronous = NORMAL;" + size_limit_pragma() + embedded_kv_tables) {}

  Task<Result<>> test() override {
    Command ping = {"ping"};
    CO_TRY(co_await run(std::move(ping)));
    co_return Result<>();
  }

  Task<Result<Json>> run(Command command) override {
    const EmbeddedCommand* how = CO_TRY(find_embedded_command(command));
    const auto job = [how, command = std::move(command)](const SqliteThread::Access& sql) {
      return how->run(sql, std::span(command).subspan(1));
    };
    Task<Result<Json>> work = how->writes ? file_.write(job) : file_.run<Json>(job);
    co_return co_await within(loop_, limits::kv_wait_max, "the command", std::move(work));
  }

 private:
  EventLoop& loop_;
  SqliteThread file_;
};

}  // namespace

Variant embedded_kv_variant() {
  return {.group = Group::kv,
          .name = "Embedded",
          .is_embedded = true,
          .make = make_connector<EmbeddedKv>};
}

}  // namespace easel
