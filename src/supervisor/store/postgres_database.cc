#include "supervisor/store/postgres_database.h"

#include <algorithm>
#include <future>
#include <set>
#include <thread>

#include "base/limits.h"
#include "base/text.h"
#include "supervisor/store/postgres_link.h"

namespace easel {
namespace {

using Connected = Result<std::unique_ptr<PostgresLink>>;

constexpr const char* take_writers_turn = "SELECT pg_advisory_xact_lock(0, 0)";

// The timeouts end a silent node's session, and so free its locks. They do not see one that has
// stopped halfway through a pipeline, so each new connection looks for that.
std::string session_setup() {
  return fmt::format(
      "SET search_path = easel; SET synchronous_commit = on; SET jit = off;"
      "SET default_transaction_isolation = 'read committed'; SET lock_timeout = {0};"
      "SET idle_session_timeout = {1}; SET idle_in_transaction_session_timeout = {1};"
      "SELECT pg_terminate_backend(pid) FROM pg_stat_activity"
      "  WHERE datname = current_database() AND usename = current_user"
      "    AND wait_event_type = 'Client' AND state_change < now() - interval '{1} ms'"
      "    AND pid IN (SELECT pid FROM pg_locks WHERE locktype = 'advisory' AND granted)",
      Milliseconds(limits::store_lock_wait_max).count(),
      Milliseconds(limits::node_silence_max).count());
}

Connected connect(const std::string& url) {
  std::unique_ptr<PostgresLink> link = TRY(PostgresLink::open(url));
  try {
    link->run_script(session_setup());
  } catch (const StoreFault& fault) {
    return fail("{}", fault.what());
  }
  return link;
}

bool take_lock(PostgresLink& link, const std::string& name) {
  const SqlValue value = name;
  link.send("SELECT pg_try_advisory_lock(hashtextextended(?, 0)) AS is_taken", {&value, 1});
  return link.receive().at(0).flag("is_taken");
}

// A transaction begins on the server only with its first statement, and one that gives no rows is
// not waited for. So its fault may show only at a later one, and any fault dooms the whole.
class PostgresDatabase : public Database {
 public:
  PostgresDatabase(std::string url, std::unique_ptr<PostgresLink> link)
      : url_(std::move(url)), link_(std::move(link)) {}

  std::vector<Row> query(const std::string& sql, std::span<const SqlValue> values) override {
    const bool writes = !sql.starts_with("SELECT");
    if (writes && (levels_.empty() || levels_.back().intent != Intent::writing)) {
      Transaction transaction(*this);
      std::vector<Row> rows = query(sql, values);
      transaction.commit();
      return rows;
    }
    std::vector<Row> rows;
    use([&](PostgresLink& link) {
      if (link.send(sql, values)) rows = link.receive();
    });
    return rows;
  }

  void run_script(const std::string& sql) override {
    use([&](PostgresLink& link) { link.run_script(sql); });
  }

  // Text sorts by its bytes, as in SQLite.
  std::string adapt_migration(std::string_view sql) const override {
    return replace_all(replace_all(sql, " TEXT ", " TEXT COLLATE \"C\" "), "-- postgresql: ", "");
  }

  bool is_shared() const override { return true; }

  bool try_lock(const std::string& name) override {
    use([&](PostgresLink& link) {
      if (!locks_.contains(name) && take_lock(link, name)) locks_.insert(name);
    });
    return locks_.contains(name);
  }

  void unlock(const std::string& name) override {
    if (locks_.erase(name) == 0 || !link_) return;
    try {
      Database::query("SELECT pg_advisory_unlock(hashtextextended(?, 0))", {name});
    } catch (const StoreFault&) {
      link_.reset();  // which frees it too
    }
  }

  // A lock's key is split over two columns.
  bool is_locked_elsewhere(const std::string& name) override {
    return number(
               "SELECT COUNT(*) FROM pg_locks JOIN pg_database ON database = pg_database.oid "
               "WHERE datname = current_database() AND locktype = 'advisory' AND objsubid = 1 "
               "AND (classid::bigint << 32 | objid::bigint) = hashtextextended(?, 0) "
               "AND granted AND pid <> pg_backend_pid()",
               {name}) > 0;
  }

 private:
  struct Level {
    Intent intent;
    bool has_begun = false;
  };

  void begin(Intent intent, bool is_outermost) override {
    const bool is_inside_writing = !is_outermost && levels_.back().intent == Intent::writing;
    levels_.push_back({is_inside_writing ? Intent::writing : intent});
  }

  void commit(bool is_outermost) override {
    if (levels_.back().has_begun || doom_) {
      use([&](PostgresLink& link) {
        link.send(is_outermost ? "COMMIT" : "RELEASE nested");
        if (is_outermost) link.receive();
      });
    }
    levels_.pop_back();
  }

  void roll_back(bool is_outermost) override {
    const bool has_begun = levels_.back().has_begun;
    levels_.pop_back();
    if (is_outermost) doom_ = nullptr;
    if (!has_begun || !link_ || doom_) return;
    try {
      link_->run_script(is_outermost ? "ROLLBACK" : "ROLLBACK TO nested; RELEASE nested");
    } catch (const StoreFault&) {
      link_.reset();  // which rolls back too
      if (!is_outermost) doom_ = std::current_exception();
    }
  }

  void use(const std::function<void(PostgresLink&)>& work) {
    if (doom_) std::rethrow_exception(doom_);
    try {
      if (levels_.empty() || !levels_.front().has_begun) reconnect_if_lost();
      if (!link_) throw StoreOutage("The store is out of reach: the connection was lost");
      begin_on_server();
      work(*link_);
    } catch (const StoreFault& fault) {
      if (dynamic_cast<const StoreOutage*>(&fault) != nullptr) link_.reset();
      if (!levels_.empty()) doom_ = std::current_exception();
      throw;
    }
  }

  void begin_on_server() {
    Intent outer = Intent::reading;
    for (Level& level : levels_) {
      if (!std::exchange(level.has_begun, true)) {
        link_->send(&level == &levels_.front() ? "BEGIN" : "SAVEPOINT nested");
        if (level.intent != outer) link_->send(take_writers_turn);
      }
      outer = level.intent;
    }
  }

  // On a thread, since a server that is gone may keep a caller waiting for long.
  void reconnect_if_lost() {
    if (link_ && link_->is_alive()) return;
    link_.reset();
    if (!connecting_.valid() && Clock::now() >= next_attempt_) {
      std::packaged_task<Connected()> attempt([url = url_] { return connect(url); });
      connecting_ = attempt.get_future();
      std::thread(std::move(attempt)).detach();
      connecting_.wait_for(limits::store_reconnect_delay);
    }
    if (connecting_.valid() && connecting_.wait_for(Milliseconds()) == std::future_status::ready) {
      Connected connected = connecting_.get();
      if (connected) return adopt(std::move(*connected));
      last_failure_ = connected.error().message;
      next_attempt_ = Clock::now() + limits::store_reconnect_delay;
    }
    throw StoreOutage("The store is out of reach: " + last_failure_);
  }

  void adopt(std::unique_ptr<PostgresLink> link) {
    std::erase_if(locks_, [&](const std::string& name) { return !take_lock(*link, name); });
    link_ = std::move(link);
    last_failure_ = no_answer;
  }

  static constexpr const char* no_answer = "it has not answered yet";

  std::string url_;
  std::unique_ptr<PostgresLink> link_;
  std::vector<Level> levels_;
  std::exception_ptr doom_;
  std::set<std::string> locks_;
  std::future<Connected> connecting_;
  Instant next_attempt_;
  std::string last_failure_ = no_answer;
};

// Users' SQL runs on the same server, under roles that have no business in this database.
Result<> close_to_others(Database& database) {
  const auto is_open = [&] {
    return database.number(
               "SELECT has_database_privilege('public', current_database(), 'CONNECT')") != 0;
  };
  if (!is_open()) return {};
  // For a role that may not, this is only a warning.
  database.run_script(
      "DO $$ BEGIN EXECUTE format('REVOKE CONNECT ON DATABASE %I FROM PUBLIC', "
      "current_database()); END $$");
  if (is_open()) return fail("The role must own its database, to close that to other roles.");
  return {};
}

Result<> prepare_for_store(Database& database) {
  Transaction transaction(database);
  TRY(close_to_others(database));
  database.run_script("CREATE SCHEMA IF NOT EXISTS easel");
  transaction.commit();
  return {};
}

}  // namespace

Result<std::unique_ptr<Database>> open_postgres_store(const std::string& url) {
  auto database = std::make_unique<PostgresDatabase>(url, TRY(connect(url)));
  try {
    TRY(prepare_for_store(*database));
  } catch (const StoreFault& fault) {
    return fail("{}", fault.what());
  }
  return database;
}

}  // namespace easel
