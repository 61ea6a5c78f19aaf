#include "base/crypto.h"
#include "base/limits.h"
#include "runtime/connectors/kv/embedded_commands.h"
#include "runtime/connectors/kv/shared_kv.h"
#include "runtime/connectors/sqlite/sqlite_thread.h"
#include "runtime/connectors/variant.h"

namespace easel {
namespace {

constexpr const char* tables =
    "CREATE TABLE IF NOT EXISTS entries (key TEXT PRIMARY KEY, value TEXT NOT NULL, expires_at "
    "INTEGER) WITHOUT ROWID;"
    "CREATE INDEX IF NOT EXISTS entries_by_expiry ON entries (expires_at) WHERE expires_at IS NOT "
    "NULL;";

Datum now() { return Datum::of_integer(to_number(wall_time())); }

class SqliteEntries : public KvEntries {
 public:
  explicit SqliteEntries(const SqliteThread::Access& sql) : sql_(sql) {}

  std::optional<KvEntry> load(const std::string& key) override {
    const Json rows = sql_(
        "SELECT value, expires_at FROM entries WHERE key = $1 AND (expires_at IS NULL OR "
        "expires_at > $2)",
        {Datum::of_text(key), now()});
    if (rows.empty()) return std::nullopt;
    KvEntry entry{text_member(rows[0], "value")};
    if (may_have_lost_bytes(entry.value)) {
      const Json exact =
          sql_("SELECT hex(value) AS hex FROM entries WHERE key = $1", {Datum::of_text(key)});
      // Another process may have deleted it since.
      if (exact.empty()) return std::nullopt;
      entry.value = from_hex(text_member(exact[0], "hex")).value();
    }
    if (!rows[0].at("expires_at").is_null()) entry.expiry = integer_member(rows[0], "expires_at");
    return entry;
  }

  void store(const std::string& key, const KvEntry& entry) override {
    // Each write clears more expired entries than it can add.
    sql_(
        "DELETE FROM entries WHERE key IN (SELECT key FROM entries WHERE expires_at <= $1 LIMIT 8)",
        {now()});
    sql_("INSERT OR REPLACE INTO entries VALUES ($1, $2, $3)",
         {Datum::of_text(key), Datum::of_text(entry.value),
          entry.expiry ? Datum::of_integer(*entry.expiry) : Datum()});
  }

  void erase(const std::string& key) override {
    sql_("DELETE FROM entries WHERE key = $1", {Datum::of_text(key)});
  }

  std::vector<std::string> matching(const std::string& glob) override {
    std::vector<std::string> keys;
    for (const Json& row :
         sql_("SELECT hex(key) AS hex FROM entries WHERE key GLOB $1 AND (expires_at IS NULL "
              "OR expires_at > $2)",
              {Datum::of_text(glob), now()}))
      keys.push_back(from_hex(text_member(row, "hex")).value());
    return keys;
  }

 private:
  const SqliteThread::Access& sql_;
};

// Redis's strings, counters and expiry on SQLite. It outlives a crash of the process. A power cut
// may take back the last writes, as it may in Redis.
class EmbeddedKv : public KeyValueStore {
 public:
  EmbeddedKv(EventLoop& loop, const Json& settings)
      : loop_(loop),
        file_(loop, text_member(settings, "path"),
              "PRAGMA synchronous = NORMAL;" + size_limit_pragma() + tables) {}

  Task<Result<>> test() override {
    Command probe = {"exists", "key"};
    CO_TRY(co_await run(std::move(probe)));
    co_return Result<>();
  }

  Task<Result<Json>> run(Command command) override {
    const EmbeddedCommand* how = CO_TRY(find_embedded_command(command));
    const auto job = [how, command = std::move(command)](const SqliteThread::Access& sql) {
      SqliteEntries entries(sql);
      return how->run(entries, std::span(command).subspan(1));
    };
    Task<Result<Json>> work = how->writes ? file_.write(job) : file_.run<Json>(job);
    co_return co_await within(loop_, limits::kv_wait_max, "the command", std::move(work));
  }

 private:
  EventLoop& loop_;
  SqliteThread file_;
};

std::unique_ptr<Connector> make(EventLoop& loop, const Json& settings) {
  if (settings.contains("path")) return std::make_unique<EmbeddedKv>(loop, settings);
  return make_shared_kv(loop, settings);
}

}  // namespace

Variant embedded_kv_variant() {
  return {.group = Group::kv, .name = "Embedded", .is_embedded = true, .make = make};
}

}  // namespace easel
