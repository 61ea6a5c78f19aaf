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

Task<Result<ChainEnd>> run_inside(const Step& step, const Config& config,
                                  std::shared_ptr<SqlSession> session, int attempt) {
  CO_TRY(co_await as_block("transaction",
                           session->begin(config.isolation == "default" ? "" : config.isolation)));
  const OpenTransaction transaction{session, step.frame.transaction};
  Frame frame = step.inner_frame(attempt);
  frame.transaction = &transaction;
  co_return co_await run_chain(step.run, frame, step.node.after(Handle::executor), step.input);
}

Task<Result<ChainEnd>> conclude(const Step& step, SqlSession& session, Result<ChainEnd> end) {
  if (end && end->status.value_or(200) < 400) {
    CO_TRY(co_await step.before_effect());
    const Result<> committed = co_await as_block("transaction", session.commit());
    if (committed) co_return end;
    end = Failure(committed.error());
  }
  co_await session.roll_back();
  co_return end;
}

Result<Next> leave_by_failure(const Step& step, const char* reason, const Error& error) {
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
  SqlDatabase& database = *CO_TRY(co_await connector_of<SqlDatabase>(step, config.connection));
  if (enclosing_session(step, database)) co_return fail("{}", nesting_refusal);
  const Instant deadline = Clock::now() + Milliseconds(config.timeout_ms);
  for (int attempt = 0; Clock::now() < deadline; ++attempt) {
    const auto session = std::make_shared<SqlSession>(database);
    // The commit is outside the deadline: cutting it short would leave its outcome unknown.
    std::optional<Result<ChainEnd>> ran = co_await with_deadline(
        step.run.loop(), deadline, run_inside(step, config, session, attempt));
    if (!ran || Clock::now() >= deadline) break;
    Result<ChainEnd> end = co_await conclude(step, *session, std::move(*ran));
    if (end)
      co_return end->status ? Next::respond(std::move(*end))
                            : Next::through(Handle::success, std::move(end->output));

    const Error& error = end.error();
    if (ends_the_run(error)) co_return Failure(error);
    if (error.code == ErrorCode::rollback) co_return leave_by_failure(step, "rollback", error);
    if (!session->was_contended() || attempt >= config.retries)
      co_return leave_by_failure(step, "error", error);
    co_await sleep(step.run.loop(),
                   std::min<Clock::duration>(pause_before(attempt + 1), deadline - Clock::now()));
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
