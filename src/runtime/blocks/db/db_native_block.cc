#include <re2/re2.h>

#include "runtime/blocks/db/db_access.h"
#include "runtime/engine/block_type.h"
#include "runtime/engine/run.h"

namespace easel {
namespace {

struct Config {
  Expr connection;
  Expr code;
};

// Judges by the SQL's keywords alone, so a function that writes is not noticed.
bool only_reads(const std::string& sql) {
  static const RE2 reading(R"((?i)^[\s(]*(select|with|values|show)\b)");
  static const RE2 writing(
      R"((?i)\b(insert|update|delete|merge|into|nextval|setval|pg_notify)\b|;\s*\S)");
  return RE2::PartialMatch(sql, reading) && !RE2::PartialMatch(sql, writing);
}

// `writer` is the step whose effect a write is. In a transaction there is none.
Task<Result<Value>> query(Run& run, std::optional<StepNumber> writer,
                          std::shared_ptr<SqlSession> session, std::vector<Value> arguments) {
  Realm& realm = run.realm();
  Statement statement{.sql = CO_TRY(realm.to_text(arguments.at(0))), .is_handwritten = true};
  const std::vector<Value> values = CO_TRY(realm.items(arguments.at(1)));
  for (const Value& value : values) statement.values.push_back(CO_TRY(to_datum(realm, value)));
  if (writer && run.journal() != nullptr && !only_reads(statement.sql))
    CO_TRY(co_await run.before_effect(*writer));
  co_return list_of(CO_TRY(co_await session->run(std::move(statement))));
}

Task<Result<Next>> execute(const Step& step, const Config& config) {
  const auto session = CO_TRY(co_await session_for(step, config.connection));
  const bool was_in_transaction = session->is_in_transaction();
  const auto writer = was_in_transaction ? std::nullopt : std::optional(step.ordinal);
  Port port = [&run = step.run, writer, session](const std::string&, std::vector<Value> arguments) {
    return query(run, writer, session, std::move(arguments));
  };
  Value result =
      CO_TRY(co_await run_own_code(step, config.code, std::move(port), db_failure_text("native")));
  co_await session->settle();
  if (session->is_in_transaction() && !was_in_transaction)
    co_return fail("the code left a transaction open, so it was rolled back. End it with COMMIT.");
  co_return Next::source(std::move(result));
}

}  // namespace

BlockType db_native_block() {
  return define_block<Config>(
      {.type = "db_native",
       .name = "DB Native",
       .summary = "Runs your own SQL from a script.",
       .output = "what the script returns",
       .infer = infer::script_result,
       .example =
           R"json({"connection": "main", "js": "return await dbQuery('SELECT * FROM users WHERE id = $1', [input.id])"})json",
       .details = "`await dbQuery(sql, params?)` gives a list of rows. Pass values as $1, $2 and "
                  "so on, never inside the text.",
       .code_field = "js",
       .connection_group = "database",
       .own_name = "dbQuery"},
      {{&Config::connection, connection_field("main")},
       {&Config::code, required("js", schema::code())}},
      execute);
}

}  // namespace easel
