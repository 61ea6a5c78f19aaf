#include "blocks/db/db_access.h"
#include "engine/block_type.h"

namespace easel {
namespace {

struct Config {
  Expr connection;
  Expr code;
};

Task<Result<Value>> query(Realm& realm, std::shared_ptr<Session> session,
                          std::vector<Value> arguments) {
  Statement statement{.sql = CO_TRY(realm.to_text(arguments.at(0))), .is_handwritten = true};
  const std::vector<Value> values = CO_TRY(realm.items(arguments.at(1)));
  for (const Value& value : values) statement.values.push_back(CO_TRY(to_datum(realm, value)));
  co_return list_of(CO_TRY(co_await session->run(std::move(statement))));
}

Task<Result<Next>> execute(const Step& step, const Config& config) {
  const auto session = CO_TRY(co_await session_for(step, config.connection));
  const bool was_in_transaction = session->is_in_transaction();
  Port port = [&realm = step.realm(), session](const std::string&, std::vector<Value> arguments) {
    return query(realm, session, std::move(arguments));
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
       .example =
           R"json({"connection": "main", "js": "return await dbQuery('SELECT * FROM users WHERE id = $1', [input.id])"})json",
       .details = "`await dbQuery(sql, params?)` gives a list of rows. Pass values as $1, $2 and "
                  "so on, never inside the text.",
       .code_field = "js",
       .connection_group = "database",
       .own_name = "dbQuery"},
      {{&Config::connection, connection_field("main")},
       {&Config::code, required("js", shape::code())}},
      execute);
}

}  // namespace easel
