#include "runtime/connectors/sql/database.h"
#include "runtime/connectors/sqlite/group_commit.h"
#include "runtime/connectors/sqlite/sqlite_dialect.h"
#include "runtime/connectors/sqlite/sqlite_thread.h"
#include "runtime/connectors/variant.h"

namespace easel {
namespace {

class SqliteConnection : public SqlConnection {
 public:
  SqliteConnection(EventLoop& loop, Path path)
      : thread_(loop, std::move(path), "PRAGMA synchronous = FULL") {}

  Task<Result<Rows>> run(Statement statement) override {
    return on_thread([statement = std::move(statement)](const SqliteThread::Access& access) {
      return access.file.run(statement, access.abandoned);
    });
  }

  Task<Result<>> run_group(WriteGroup group) override {
    auto job = [group = std::move(group)](const SqliteThread::Access& access) {
      commit_group(access.file, group);
      return Result<Rows>();
    };
    CO_TRY(co_await on_thread(std::move(job)));
    co_return Result<>();
  }

  bool is_busy_or_broken() const override { return is_running_; }
  bool is_in_transaction() const override { return is_in_transaction_; }
  bool may_have_written() const override { return holds_write_lock_; }
  // A new connection is cheap, so one with state is closed instead of reset.
  bool is_alive() override { return !has_session_state_; }
  void reset() override {}

 private:
  struct Outcome {
    Result<Rows> rows;
    bool is_in_transaction;
    bool has_session_state;
    bool holds_write_lock;
  };

  template <class Job>
  Task<Result<Rows>> on_thread(Job job) {
    is_running_ = true;
    Outcome outcome = CO_TRY(
        co_await thread_.run<Outcome>([job = std::move(job)](const SqliteThread::Access& access) {
          Result<Rows> rows = job(access);
          return Outcome{std::move(rows), access.file.is_in_transaction(),
                         access.file.has_session_state(), access.file.holds_write_lock()};
        }));
    is_running_ = false;
    is_in_transaction_ = outcome.is_in_transaction;
    has_session_state_ = outcome.has_session_state;
    holds_write_lock_ = outcome.holds_write_lock;
    co_return std::move(outcome.rows);
  }

  SqliteThread thread_;
  bool is_running_ = false;
  bool is_in_transaction_ = false;
  bool has_session_state_ = false;
  bool holds_write_lock_ = false;
};

std::unique_ptr<Connector> make(EventLoop& loop, const Json& settings) {
  return std::make_unique<SqlDatabase>(loop, sqlite_dialect(), settings,
                                       [&loop, path = text_member(settings, "path")] {
                                         return ready<Result<std::unique_ptr<SqlConnection>>>(
                                             std::make_unique<SqliteConnection>(loop, path));
                                       });
}

Result<> check(const Json& settings) {
  const std::string& path = text_member(settings, "path");
  return path.empty() || path.starts_with('/') ? Result<>()
                                               : invalid_field("path", "must be absolute");
}

}  // namespace

Variant sqlite_variant() {
  std::vector<Field> settings = database_settings();
  settings.push_back(
      optional("path", schema::text(),
               "A file of your own. Without it, Easel keeps one for each environment."));
  settings.push_back(optional("dbType", schema::choice({"SQLite"})).hidden());
  return {.group = Group::database,
          .name = "SQLite",
          .settings = std::move(settings),
          .is_embedded = true,
          .make = make,
          .check = check,
          .names_a_path = [](const Json& given) { return !text_member(given, "path").empty(); }};
}

}  // namespace easel
