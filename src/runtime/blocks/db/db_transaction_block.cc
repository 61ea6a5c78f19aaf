#include "model/canvas/graph.h"
#include "runtime/blocks/control/backoff.h"
#include "runtime/blocks/db/db_access.h"
#include "runtime/engine/block_type.h"
#include "runtime/engine/chain.h"
#include "runtime/engine/run.h"

namespace easel {
namespace {

struct Config {
  Expr connection;
  std::int64_t timeout_ms = 0;
  std::string isolation;
  std::int64_t retries = 0;
};

constexpr const char* nesting_refusal =
    "nested transactions on the same connection are not supported";

Task<Result<ChainEnd>> run_inside(const Step& step, const Config& config, SqlAccess& db,
                                  int attempt) {
  CO_TRY(co_await as_block("transaction",
                           db.begin(config.isolation == "default" ? "" : config.isolation)));
  const OpenTransaction transaction{db, step.frame.transaction};
  Frame frame = step.inner_frame(attempt);
  frame.transaction = &transaction;
  co_return co_await run_chain(step.run, frame, step.node.after(Handle::executor), step.input);
}

Task<> set_after(const Step& step, Clock::duration delay, Event& event) {
  co_await step.run.sleep(step.record, delay);
  event.set();
}

// Nothing if the time was up first. The timer is the run's, so that a replay takes the same course.
Task<std::optional<Result<ChainEnd>>> in_time(const Step& step, Milliseconds time_left,
                                              Task<Result<ChainEnd>> work) {
  Event ended(step.run.executor());
  TaskGroup timer;
  timer.spawn(set_after(step, time_left, ended));
  Started<Result<ChainEnd>> started(std::move(work), ended);
  co_await ended;
  co_return started.take();
}

Task<Result<ChainEnd>> conclude(const SqlAccess& db, Result<ChainEnd> end) {
  if (end && end->status.value_or(200) < 400) {
    const Result<> committed = co_await as_block("transaction", db.commit());
    if (committed) co_return end;
    end = Failure(committed.error());
  }
  co_await db.roll_back();
  co_return end;
}

// A script may have caught the failure, in which case the transaction's next statement repeats it.
bool was_contended(const Error& error) {
  return error.sql_state == "40001" || error.sql_state == "40P01" || error.sql_state == "55P03";
}

Result<Next> leave_by_failure(const Step& step, const char* reason, const Error& error) {
  step.keep_error(step.blame(error).error());
  const Value outcome = Value::of({{"reason", reason}, {"message", error.with_cause()}});
  if (step.node.after(Handle::failure) != nullptr) return Next::through(Handle::failure, outcome);
  if (error.code != ErrorCode::rollback) return Failure(error);
  return step.frame.plan.kind == Kind::route ? Next::respond(409, outcome)
                                             : Next::through(Handle::failure, outcome);
}

Milliseconds pause_before(int retry) {
  const Milliseconds unit(25);
  const Backoff growing{Backoff::Type::exponential, unit, Milliseconds::max()};
  const Backoff jitter{Backoff::Type::exponential_jitter, unit, unit};
  return growing.before(retry) + jitter.before(1);
}

Task<Result<Next>> execute(const Step& step, const Config& config) {
  SqlAccess db = CO_TRY(co_await access_for(step, config.connection));
  if (db.transaction) co_return fail("{}", nesting_refusal);

  const std::shared_ptr<SqlSession> unused = db.session;
  const Timestamp deadline = step.run.now(step.record) + Milliseconds(config.timeout_ms);
  const auto time_left = [&] { return deadline - step.run.now(step.record); };
  for (int attempt = 0; time_left() > Milliseconds(); ++attempt) {
    db.session = std::make_shared<SqlSession>(unused->database());
    // The commit is outside the deadline: cutting it short would leave its outcome unknown.
    std::optional<Result<ChainEnd>> ran =
        co_await in_time(step, time_left(), run_inside(step, config, db, attempt));
    if (!ran || time_left() <= Milliseconds()) break;

    Result<ChainEnd> end = co_await conclude(db, std::move(*ran));
    if (end)
      co_return end->status ? Next::respond(std::move(*end))
                            : Next::through(Handle::success, std::move(end->output));

    const Error& error = end.error();
    if (ends_the_run(error)) co_return Failure(error);
    if (error.code == ErrorCode::rollback) co_return leave_by_failure(step, "rollback", error);
    if (!was_contended(error) || attempt >= config.retries)
      co_return leave_by_failure(step, "error", error);
    co_await step.run.sleep(step.record, std::min(pause_before(attempt + 1), time_left()));
  }
  co_return leave_by_failure(step, "timeout",
                             fail("transaction timed out after {}ms", config.timeout_ms).error());
}

void check(const BlockCheck& checked) {
  const auto& [canvas, block, spec, context, issues] = checked;
  const Graph graph(canvas);
  const std::set<std::string> inside = graph.reach(canvas.targets(block.key, Handle::executor));
  const std::string& connection = text_member(block.data, "connection");
  for (const std::string& key : inside) {
    const Block& other = *canvas.find(key);
    if (other.type == "gate" || other.type == "wait") {
      issues.wiring_error(
          key, fmt::format("{} is inside {}: a {} block cannot run inside a transaction.", key,
                           block.key, other.type));
    }
    if (other.type == block.type && !is_computed_text(connection) &&
        text_member(other.data, "connection") == connection) {
      issues.wiring_error(key,
                          fmt::format("{} is inside {}: {}.", key, block.key, nesting_refusal));
    }
  }
  for (const Handle handle : {Handle::success, Handle::failure}) {
    for (const std::string& key : graph.reach(canvas.targets(block.key, handle))) {
      if (!inside.contains(key)) continue;
      issues.wiring_error(
          block.key,
          fmt::format(
              "{}.{} leads into {}, which is in its executor chain. Give each its own blocks.",
              block.key, name_of(handle), key));
      break;
    }
  }
}

}  // namespace

BlockType db_transaction_block() {
  return define_block<Config>(
      {.type = "db_transaction",
       .name = "DB Transaction",
       .summary = "Runs a chain so that all of its writes happen, or none.",
       .handles = {{Handle::executor,
                    "The chain. Every database block in it on this connection takes part."},
                   {.handle = Handle::success,
                    .meaning = "After the commit.",
                    .saves_output = true},
                   {Handle::failure,
                    "After a rollback. Left open, an error or a timeout throws, and db_rollback "
                    "answers 409."}},
       .output = "on success the chain's last output, on failure {reason: \"rollback\", \"error\" "
                 "or \"timeout\", message}",
       .example = R"({"connection": "main", "retries": 2})",
       .details = "A response inside it commits below status 400, and rolls back from 400.",
       .connection_group = "database",
       .nesting = Nesting::transaction,
       .check = check},
      {{&Config::connection, connection_field("main")},
       {&Config::timeout_ms,
        optional("timeoutMs", schema::integer().between(1, 86'400'000).or_numeric_text(),
                 "For all attempts together.")
            .defaults_to(30'000)},
       {&Config::isolation,
        optional("isolation", schema::choice({"read_committed", "repeatable_read", "serializable",
                                              "default", ""}))},
       {&Config::retries,
        optional("retries", schema::integer().between(0, 10).or_numeric_text(),
                 "After a deadlock or a serialization failure. The whole chain repeats.")
            .defaults_to(0)},
       optional("executor", schema::any()).hidden()},
      execute);
}

}  // namespace easel
