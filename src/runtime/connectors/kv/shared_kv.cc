#include "runtime/connectors/kv/shared_kv.h"

#include <sqlite3.h>

#include <map>
#include <set>

#include "base/crypto.h"
#include "base/limits.h"
#include "runtime/connectors/kv/embedded_commands.h"
#include "runtime/connectors/sql/session.h"
#include "runtime/connectors/variant.h"

namespace easel {
namespace {

// An entry is found by a digest of its space and key, since an index takes no long key.
constexpr const char* tables =
    "SELECT pg_advisory_xact_lock(-1);"
    "CREATE TABLE IF NOT EXISTS entries (digest TEXT PRIMARY KEY, space TEXT NOT NULL, key BYTEA "
    "NOT NULL, value BYTEA NOT NULL, expires_at BIGINT);"
    "CREATE INDEX IF NOT EXISTS entries_by_expiry ON entries (expires_at) WHERE expires_at IS NOT "
    "NULL";

Datum now() { return Datum::of_integer(to_number(wall_time())); }

// The entries that one command names, read beforehand, with what it does to them.
struct Excerpt : KvEntries {
  std::optional<KvEntry> load(const std::string& key) override {
    const auto found = entries.find(key);
    return found == entries.end() ? std::nullopt : std::optional(found->second);
  }

  void store(const std::string& key, const KvEntry& entry) override {
    entries[key] = entry;
    changed.insert(key);
  }

  void erase(const std::string& key) override {
    if (entries.erase(key) > 0) changed.insert(key);
  }
  // It uses SQLite's matcher, so that a pattern means the same as on a single server.
  std::vector<std::string> matching(const std::string& glob) override {
    std::vector<std::string> keys;
    for (const auto& [key, entry] : entries) {
      if (sqlite3_strglob(glob.c_str(), key.c_str()) == 0) keys.push_back(key);
    }
    return keys;
  }

  std::map<std::string, KvEntry> entries;
  std::set<std::string> changed;
};

class SharedKv : public KeyValueStore {
 public:
  SharedKv(EventLoop& loop, const Json& settings)
      : loop_(loop),
        space_(text_member(settings, "space")),
        database_(find_variant("database", "PostgreSQL").value()->make(loop, settings)) {}

  Task<Result<>> test() override { return database_->test(); }

  Task<Result<Json>> run(Command command) override {
    const EmbeddedCommand* how = CO_TRY(find_embedded_command(command));
    command.erase(command.begin());
    co_return co_await within(loop_, limits::kv_wait_max, "the command",
                              perform(*how, std::move(command)));
  }

 private:
  using Keys = EmbeddedCommand::Keys;

  Task<Result<Json>> perform(EmbeddedCommand how, Command arguments) {
    SqlSession session(dynamic_cast<SqlDatabase&>(*database_));
    if (!has_tables_) {
      Statement make_tables{.sql = tables, .is_handwritten = true};
      CO_TRY(co_await session.run(std::move(make_tables)));
      has_tables_ = true;
    }
    const std::vector<std::string> digests = digests_named(how.keys, arguments);
    if (how.writes) {
      CO_TRY(co_await session.begin(""));
      CO_TRY(co_await session.run(locking(digests)));
    }
    Excerpt excerpt;
    const Rows rows = CO_TRY(co_await session.run(reading(how.keys, digests)));
    for (const Json& row : rows.parse()) {
      KvEntry& entry = excerpt.entries[from_hex(text_member(row, "key")).value()];
      entry.value = from_hex(text_member(row, "value")).value();
      if (!member(row, "expires_at").is_null()) entry.expiry = integer_member(row, "expires_at");
    }
    Result<Json> reply = how.run(excerpt, arguments);
    if (!how.writes) co_return reply;
    if (reply) CO_TRY(co_await write(session, excerpt));
    CO_TRY(co_await session.commit());
    co_return reply;
  }

  std::string digest_of(const std::string& key) const { return sha256_hex(space_ + key); }

  std::vector<std::string> digests_named(Keys keys, const Command& arguments) const {
    const std::size_t step = keys == Keys::all           ? 1
                             : keys == Keys::every_other ? 2
                                                         : arguments.size();
    std::vector<std::string> digests;
    for (std::size_t i = 0; i < arguments.size(); i += step)
      digests.push_back(digest_of(arguments[i]));
    return digests;
  }

  // An absent key has no row to lock, so commands take advisory locks on buckets of keys. The
  // buckets are few and are taken in order, so no command runs out of locks or deadlocks. A node
  // that stops loses those that it holds.
  static Statement locking(const std::vector<std::string>& digests) {
    std::set<int> buckets;
    for (const std::string& digest : digests)
      buckets.insert(std::stoi(digest.substr(0, 2), nullptr, 16));
    return {
        "SELECT set_config('idle_in_transaction_session_timeout', $1, true), "
        "pg_advisory_xact_lock(bucket) FROM unnest($2::bigint[]) AS bucket",
        {Datum::of_text(std::to_string(Milliseconds(limits::node_silence_max).count())),
         Datum::of(buckets)}};
  }

  Statement reading(Keys keys, const std::vector<std::string>& digests) const {
    if (keys == Keys::pattern) {
      return {
          "SELECT encode(key, 'hex') AS key FROM entries WHERE space = $1 AND (expires_at IS "
          "NULL OR expires_at > $2)",
          {Datum::of_text(space_), now()}};
    }
    return {
        "SELECT encode(key, 'hex') AS key, encode(value, 'hex') AS value, expires_at FROM "
        "entries WHERE digest = ANY($1) AND (expires_at IS NULL OR expires_at > $2)",
        {Datum::of(digests), now()}};
  }

  Statement writing(const std::string& key, const std::optional<KvEntry>& entry) const {
    const Datum digest = Datum::of_text(digest_of(key));
    if (!entry) return {"DELETE FROM entries WHERE digest = $1", {digest}};
    return {
        "INSERT INTO entries VALUES ($1, $2, $3, $4, $5) ON CONFLICT (digest) DO UPDATE SET "
        "value = excluded.value, expires_at = excluded.expires_at",
        {digest, Datum::of_text(space_), Datum::of_text(key), Datum::of_text(entry->value),
         entry->expiry ? Datum::of_integer(*entry->expiry) : Datum()}};
  }

  Task<Result<>> write(SqlSession& session, Excerpt& excerpt) const {
    for (const std::string& key : excerpt.changed)
      CO_TRY(co_await session.run(writing(key, excerpt.load(key))));
    // Each write clears more expired entries than it can add.
    Statement clearing{
        "DELETE FROM entries WHERE digest IN (SELECT digest FROM entries WHERE expires_at <= $1 "
        "LIMIT $2 FOR UPDATE SKIP LOCKED)",
        {now(), Datum::of_integer(8 * std::ssize(excerpt.changed))}};
    CO_TRY(co_await session.run(std::move(clearing)));
    co_return Result<>();
  }

  EventLoop& loop_;
  std::string space_;
  std::unique_ptr<Connector> database_;
  bool has_tables_ = false;
};

}  // namespace

std::unique_ptr<KeyValueStore> make_shared_kv(EventLoop& loop, const Json& settings) {
  return std::make_unique<SharedKv>(loop, settings);
}

}  // namespace easel
