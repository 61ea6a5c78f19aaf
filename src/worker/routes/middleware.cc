#include "worker/routes/middleware.h"

#include "worker/routes/reply.h"

namespace easel {
namespace {

using Blocks = std::vector<const Plan*>;

// A missing middleware fails the request: it may be the one that checks who is calling.
Result<Blocks> blocks_of(const Library& library, const std::vector<std::string>& ids) {
  Blocks blocks;
  for (const std::string& id : ids) {
    const auto found = library.middlewares.find(id);
    if (found == library.middlewares.end())
      return fail("The middleware {} does not exist in this environment", id);
    for (const auto& plan : found->second) blocks.push_back(plan.get());
  }
  return blocks;
}

// Stops at the first block that reaches a response or fails.
Task<Result<CanvasEnd>> run_blocks(Run& run, Blocks blocks, Value input) {
  CanvasEnd end{{std::move(input)}};
  for (const Plan* plan : blocks) {
    const Frame frame{.plan = *plan, .params = Value::json("{}"), .calls = 1};
    end = CO_TRY(co_await run_canvas(run, frame, end.output));
    if (end.status || end.handled) break;
  }
  co_return end;
}

}  // namespace

Task<Result<CanvasEnd>> run_with_middleware(Run& run, const Route& route) {
  const Blocks before = CO_TRY(blocks_of(run.library(), route.middlewares.before));
  const Blocks after = CO_TRY(blocks_of(run.library(), route.middlewares.after));
  Exchange& exchange = run.exchange();

  CanvasEnd end = CO_TRY(co_await run_blocks(run, before, exchange.body));
  const Frame frame{.plan = *route.plan, .gives_the_reply = after.empty()};
  if (!end.status && !end.handled) end = CO_TRY(co_await run_canvas(run, frame, end.output));
  if (after.empty() || end.is_failure()) co_return end;

  const int status = end.status.value_or(200);
  exchange.reply_status = Value::number(status);
  exchange.reply_body = body_of(*route.plan, end);
  const Value reply = CO_TRY(run.realm().make_object(
      {{"httpCode", exchange.reply_status}, {"body", exchange.reply_body}}));
  CanvasEnd last = CO_TRY(co_await run_blocks(run, after, reply));
  if (last.is_failure()) co_return last;
  co_return CanvasEnd{{last.output, last.status.value_or(status)},
                      last.handled ? last.handled : end.handled};
}

}  // namespace easel
