#include "runtime/connectors/sql/database.h"

#include "base/limits.h"
#include "runtime/connectors/sql/session.h"
#include "runtime/connectors/variant.h"

namespace easel {

namespace {

// A larger group saves next to nothing, and costs more where one of its writes fails.
constexpr std::size_t group_writes_max = 64;

struct AbandonOnExit {
  ~AbandonOnExit() { write.is_abandoned = true; }

  GroupedWrite& write;
};

}  // namespace

Task<Result<>> SqlConnection::run_group(WriteGroup /*group*/) {
  co_return fail("this database shares no commits");
}

SqlDatabase::SqlDatabase(EventLoop& loop, const Dialect& dialect, const Json& settings,
                         Pool<SqlConnection>::Connect connect)
    : loop_(loop),
      dialect_(dialect),
      query_timeout_(number_setting(settings, "queryTimeoutMs", 0)),
      pool_(loop, number_setting(settings, "maxConnections", 1), std::move(connect)) {}

Task<Result<>> SqlDatabase::test() {
  SqlSession session(*this);
  CO_TRY(co_await session.run(dialect_.list_tables()));
  co_return Result<>();
}

Task<Result<Rows>> SqlDatabase::write_in_group(std::shared_ptr<GroupedWrite> write) {
  const AbandonOnExit abandon{*write};
  const std::shared_ptr<QueuedWrite> queued(new QueuedWrite{write, Event(loop_)});
  queued_writes_.push_back(queued);
  if (committing_.empty()) committing_.spawn(commit_queued_writes());
  co_await queued->ended;
  CO_TRY(queued->outcome);
  co_return std::move(write->rows);
}

Task<> SqlDatabase::commit_queued_writes() {
  while (!queued_writes_.empty()) {
    Result<Pool<SqlConnection>::Lease> lease = co_await pool_.acquire();
    std::vector<std::shared_ptr<QueuedWrite>> taken;
    WriteGroup writes;
    for (; !queued_writes_.empty() && writes.size() < group_writes_max;
         queued_writes_.pop_front()) {
      if (queued_writes_.front()->write->is_abandoned) continue;
      taken.push_back(queued_writes_.front());
      writes.push_back(taken.back()->write);
    }
    if (writes.empty()) break;

    const Result<> outcome =
        lease ? co_await (*lease)->run_group(std::move(writes)) : Failure(lease.error());
    for (const auto& queued : taken) {
      queued->outcome = outcome;
      queued->ended.set();
    }
  }
}

std::vector<Field> database_settings() {
  return {timeout_setting("queryTimeoutMs"),
          optional("maxConnections",
                   schema::integer().between(1, limits::connections_per_pool_max).or_numeric_text(),
                   "For each worker.")
              .defaults_to(limits::connections_per_pool_default)};
}

}  // namespace easel
