#include "supervisor/store/postgres_database.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <set>
#include <thread>

#include "base/limits.h"
#include "base/text.h"
#include "supervisor/store/postgres_link.h"

namespace easel {
namespace {

using Connected = Result<std::unique_ptr<PostgresLink>>;

constexpr const char* take_write_lock = "SELECT pg_advisory_xact_lock(0, 0)";
constexpr const char* take_edit_lock = "SELECT pg_advisory_xact_lock(0, 2)";

// What one process's connections to the store share.
struct SharedServer {
  explicit SharedServer(std::string address) : url(std::move(address)) {}

  const std::string url;
  std::atomic<std::uint64_t> outages = 0;
  // True from an outage until a connection has been made again.
  std::atomic<bool> is_down = false;
};

// The timeouts end a silent node's session, and so free its locks. They miss a session that has
// stopped halfway through a pipeline, so each new connection ends any such session. A session that
// holds no named lock may be idle for as long as it likes.
std::string session_setup(bool holds_locks) {
  return fmt::format(
      "SET search_path = easel; SET synchronous_commit = on; SET jit = off;"
      "SET default_transaction_isolation = 'read committed'; SET lock_timeout = {0};"
      "SET idle_session_timeout = {2}; SET idle_in_transaction_session_timeout = {1};"
      "SELECT pg_terminate_backend(pid) FROM pg_stat_activity"
      "  WHERE datname = current_database() AND usename = current_user"
      "    AND wait_event_type = 'Client' AND state_change < now() - interval '{1} ms'"
      "    AND pid IN (SELECT pid FROM pg_locks WHERE locktype = 'advisory' AND granted)",
      Milliseconds(limits::store_lock_wait_max).count(),
      Milliseconds(limits::node_silence_max).count(),
      holds_locks ? Milliseconds(limits::node_silence_max).count() : 0);
}

Connected connect(const std::string& url, bool holds_locks) {
  std::unique_ptr<PostgresLink> link = TRY(PostgresLink::open(url));
  TRY(catch_faults([&] {
    link->run_script(session_setup(holds_locks));
    return Result<>();
  }));
  return link;
}

bool take_lock(PostgresLink& link, const std::string& name) {
  const SqlValue value = name;
  link.send("SELECT pg_try_advisory_lock(hashtextextended(?, 0)) AS is_taken", {&value, 1});
  return link.receive().at(0).flag("is_taken");
}

// A transaction begins on the server only with its first statement, and a statement that returns no
// rows is not waited for. So a statement's fault may show only at a later one, and any fault fails
// the whole transaction.
class PostgresDatabase : public Database {
 public:
  // Only the first connection is given its link. The others connect at first use.
  PostgresDatabase(std::shared_ptr<SharedServer> server, std::unique_ptr<PostgresLink> link)
      : server_(std::move(server)), holds_locks_(link != nullptr), link_(std::move(link)) {}

  std::unique_ptr<Database> open_another() const override {
    return std::make_unique<PostgresDatabase>(server_, nullptr);
  }

  std::vector<Row> query(const std::string& sql, std::span<const SqlValue> values) override {
    const bool writes = !sql.starts_with("SELECT");
    if (writes && (levels_.empty() || levels_.back().intent == Intent::reading)) {
      Transaction transaction(*this);
      std::vector<Row> rows = query(sql, values);
      transaction.commit();
      return rows;
    }
    std::vector<Row> rows;
    use([&](PostgresLink& link) {
      if (writes) lock_for_writing(levels_.back());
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
  bool is_locked(const std::string& name) override {
    return number(
               "SELECT COUNT(*) FROM pg_locks JOIN pg_database ON database = pg_database.oid "
               "WHERE datname = current_database() AND locktype = 'advisory' AND objsubid = 1 "
               "AND (classid::bigint << 32 | objid::bigint) = hashtextextended(?, 0) "
               "AND granted ",
               {name}) > 0;
  }

 private:
  struct Level {
    Intent intent;
    // A level that only reads never begins on the server, since under READ COMMITTED that would
    // change nothing that it sees.
    bool has_begun = false;
    bool has_write_lock = false;
  };

  void begin(Intent intent, bool is_outermost) override {
    const bool inherits = !is_outermost && intent == Intent::reading;
    levels_.push_back({inherits ? levels_.back().intent : intent});
  }

  void commit(bool /*is_outermost*/) override {
    const bool is_first = is_first_on_server(levels_.back());
    if (levels_.back().has_begun || fault_) {
      use([&](PostgresLink& link) {
        link.send(is_first ? "COMMIT" : "RELEASE nested");
        if (is_first) link.receive();
      });
    }
    levels_.pop_back();
  }

  void roll_back(bool is_outermost) override {
    const bool has_begun = levels_.back().has_begun;
    const bool is_first = is_first_on_server(levels_.back());
    levels_.pop_back();
    const std::exception_ptr fault = is_outermost ? std::exchange(fault_, nullptr) : fault_;
    if (!has_begun || !link_ || (fault && !is_first)) return;
    try {
      link_->run_script(is_first ? "ROLLBACK" : "ROLLBACK TO nested; RELEASE nested");
    } catch (const StoreFault&) {
      link_.reset();  // which rolls back too
      if (!is_outermost) fault_ = std::current_exception();
    }
  }

  bool is_first_on_server(const Level& level) const {
    return &level == &levels_.front() || std::prev(&level)->intent == Intent::reading;
  }

  void use(const std::function<void(PostgresLink&)>& work) {
    if (fault_) std::rethrow_exception(fault_);
    try {
      if (std::ranges::none_of(levels_, &Level::has_begun)) reconnect_if_lost();
      if (!link_) throw StoreOutage("The store is out of reach: the connection was lost");
      begin_on_server();
      work(*link_);
    } catch (const StoreFault& thrown) {
      if (dynamic_cast<const StoreOutage*>(&thrown) != nullptr) note_outage();
      if (!levels_.empty()) fault_ = std::current_exception();
      throw;
    }
  }

  void begin_on_server() {
    for (Level& level : levels_) {
      if (level.intent == Intent::reading || level.has_begun) continue;
      level.has_begun = true;
      const bool is_first = is_first_on_server(level);
      link_->send(is_first ? "BEGIN" : "SAVEPOINT nested");
      if (is_first && level.intent == Intent::editing) link_->send(take_edit_lock);
      level.has_write_lock = !is_first && std::prev(&level)->has_write_lock;
      if (level.intent == Intent::writing) lock_for_writing(level);
    }
  }

  // A savepoint that is rolled back gives up the locks that were taken inside it.
  void lock_for_writing(Level& level) {
    if (!level.has_write_lock) link_->send(take_write_lock);
    level.has_write_lock = true;
  }

  void note_outage() {
    if (link_) ++server_->outages;
    server_->is_down = true;
    link_.reset();
  }

  void reconnect_if_lost() {
    // After another connection's outage, this idle one may be dead too. Reconnecting is quicker
    // than waiting store_wait_max to find that out.
    const bool is_suspect = !holds_locks_ && outages_seen_ != server_->outages;
    if (link_ && !is_suspect && link_->is_alive()) return;
    link_.reset();
    if (!connecting_.valid() && (Clock::now() >= next_attempt_ || !server_->is_down))
      start_connecting();
    // During an outage callers are refused at once, and the attempt goes on without them.
    if (connecting_.valid() && !server_->is_down) connecting_.wait_for(limits::store_wait_max);
    if (connecting_.valid() && connecting_.wait_for(Milliseconds()) == std::future_status::ready) {
      Connected connected = connecting_.get();
      if (connected) return adopt(std::move(*connected));
      last_failure_ = connected.error().message;
      next_attempt_ = Clock::now() + limits::store_reconnect_delay;
      // That attempt may date from an outage that has ended since.
      if (!server_->is_down && was_started_in_outage_) {
        was_started_in_outage_ = false;
        return reconnect_if_lost();
      }
    }
    throw StoreOutage("The store is out of reach: " + last_failure_);
  }

  void start_connecting() {
    std::packaged_task<Connected()> attempt(std::bind_front(connect, server_->url, holds_locks_));
    connecting_ = attempt.get_future();
    std::thread(std::move(attempt)).detach();
    was_started_in_outage_ = server_->is_down;
    connecting_.wait_for(limits::store_reconnect_delay);
  }

  void adopt(std::unique_ptr<PostgresLink> link) {
    std::erase_if(locks_, [&](const std::string& name) { return !take_lock(*link, name); });
    link_ = std::move(link);
    last_failure_ = no_answer;
    outages_seen_ = server_->outages;
    server_->is_down = false;
  }

  static constexpr const char* no_answer = "it has not answered yet";

  std::shared_ptr<SharedServer> server_;
  bool holds_locks_;
  std::uint64_t outages_seen_ = 0;
  std::unique_ptr<PostgresLink> link_;
  std::vector<Level> levels_;
  std::exception_ptr fault_;
  std::set<std::string> locks_;
  std::future<Connected> connecting_;
  bool was_started_in_outage_ = false;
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
  // If the role may not revoke this, PostgreSQL only warns, so the result is checked below.
  database.run_script(
      "DO $$ BEGIN EXECUTE format('REVOKE CONNECT ON DATABASE %I FROM PUBLIC', "
      "current_database()); END $$");
  if (is_open()) return fail("The role must own its database, to close that to other roles.");
  return {};
}

Result<> prepare_for_store(Database& database) {
  TRY(close_to_others(database));
  database.run_script("CREATE SCHEMA IF NOT EXISTS easel");
  return {};
}

}  // namespace

Result<std::unique_ptr<Database>> open_postgres_store(const std::string& url) {
  auto database = std::make_unique<PostgresDatabase>(std::make_shared<SharedServer>(url),
                                                     TRY(connect(url, true)));
  TRY(database->transact(Intent::writing, [&] { return prepare_for_store(*database); }));
  return database;
}

}  // namespace easel
