#include "runtime/blocks/connection.h"
#include "runtime/blocks/redis_command.h"
#include "runtime/engine/block_type.h"
#include "runtime/engine/run.h"

namespace easel {
namespace {

struct Config {
  Expr connection;
  Expr code;
};

Task<Result<Value>> run_command(Run& run, StepRef step, std::string connection,
                                KeyValueStore* store, std::vector<Value> words) {
  Command command = CO_TRY(to_command(run.realm(), words));
  co_return reply_value(
      run.realm(), CO_TRY(co_await send_command(run, step, connection, store, std::move(command))));
}

Task<Result<Next>> execute(const Step& step, const Config& config) {
  const std::string connection = CO_TRY(co_await step.text(config.connection));
  KeyValueStore* store = CO_TRY(connector_of<KeyValueStore>(step.run, connection));
  Port port = [&run = step.run, record = step.record, connection, store](const std::string&,
                                                                         std::vector<Value> words) {
    return run_command(run, record, connection, store, std::move(words));
  };
  co_return Next::source(CO_TRY(
      co_await run_own_code(step, config.code, std::move(port), "failed to execute raw kv block")));
}

}  // namespace

BlockType kv_raw_block() {
  return define_block<Config>(
      {.type = "kv_raw",
       .name = "KV Raw",
       .summary = "Runs Redis commands from a script.",
       .output = "what the script returns",
       .infer = infer::script_result,
       .example = R"json({"connection": "cache", "js": "return await kv.incrby('hits', 2)"})json",
       .details = "`kv` has an async method for each command. The embedded store has those for "
                  "strings, counters and expiry.",
       .code_field = "js",
       .connection_group = "kv",
       .own_name = "kv"},
      {{&Config::connection, connection_field("cache")},
       {&Config::code, required("js", schema::code())}},
      execute);
}

}  // namespace easel
