#include "model/canvas/graph.h"
#include "model/canvas/validate.h"
#include "runtime/engine/block_type.h"

namespace easel {
namespace {

struct Config {
  Expr message;
};

constexpr const char* default_message = "transaction rolled back";

Task<Result<Next>> execute(const Step& step, const Config& config) {
  if (step.frame.transaction == nullptr)
    co_return fail("rollback block ran outside a database transaction");
  const Value message = CO_TRY(co_await step.value(config.message));
  const std::string text = message.is_nullish() ? "" : CO_TRY(step.realm().format_for_log(message));
  co_return fail(ErrorCode::rollback, "{}", text.empty() ? default_message : text);
}

void check(const BlockCheck& checked) {
  const auto& [canvas, block, spec, context, issues] = checked;
  if (context.kind == Kind::custom_block) return;  // its caller may have one open
  std::vector<std::string> starts;
  for (const Edge& edge : canvas.edges) {
    if (edge.handle == Handle::executor && canvas.find(edge.from)->type == "db_transaction")
      starts.push_back(edge.to);
  }
  if (!Graph(canvas).reach(starts).contains(block.key)) {
    issues.warn(block.key,
                "{} is outside a database transaction, so it throws. Put it in the executor chain "
                "of a db_transaction.",
                block.key);
  }
}

}  // namespace

BlockType db_rollback_block() {
  return define_block<Config>(
      {.type = "db_rollback",
       .name = "DB Rollback",
       .summary = "Undoes the innermost transaction, which then leaves by failure.",
       .handles = {},
       .output = "nothing: it ends the transaction",
       .example = R"({"message": "Out of stock"})",
       .placement = Placement::chains,
       .check = check},
      {{&Config::message,
        optional("message", schema::scalar().or_js()).defaults_to(default_message)}},
      execute);
}

}  // namespace easel
