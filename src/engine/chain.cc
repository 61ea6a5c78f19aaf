#include "engine/chain.h"

#include "engine/block_type.h"
#include "engine/run.h"

namespace easel {
namespace {

Failure blame(const Plan& plan, const Node& node, Error error) {
  if (!error.origin) {
    const bool is_inside = plan.kind == Kind::custom_block;
    error.origin = {node.key, node.type, node.name, is_inside ? plan.id : "",
                    is_inside ? plan.title : ""};
  }
  return Failure(std::move(error));
}

bool should_save(const Node& node, const Next& next) {
  if (node.saved_as.empty() || next.status) return false;
  const HandleSpec* handle = node.block_type->find_handle(next.handle);
  return handle != nullptr && (handle->handle == Handle::source || handle->saves_output);
}

}  // namespace

Task<Result<ChainEnd>> run_chain(Run& run, Frame frame, const Node* first, Value input) {
  if (frame.depth > limits::chain_depth_max) {
    co_return fail("Blocks are nested more than {} deep (chain_depth_max)",
                   limits::chain_depth_max);
  }
  for (const Node* node = first;;) {
    // Before the test for the end, so that a loop with an empty body takes turns too.
    if (run.has_used_its_turn()) CO_TRY(co_await run.wait_for_turn());
    if (node == nullptr) co_return ChainEnd{std::move(input)};

    const Step step{run, frame, *node, std::move(input)};
    Task<Result<Next>> work =
        run.observer() == nullptr ? step.execute() : run.observer()->around(step);
    Result<Next> next = co_await work;
    if (!next) co_return blame(frame.plan, *node, std::move(next.error()));
    if (should_save(*node, *next)) {
      const Result<> saved = run.save_output(node->saved_as, next->saved.value_or(next->output));
      if (!saved) co_return blame(frame.plan, *node, saved.error());
    }
    if (next->status) co_return ChainEnd{std::move(next->output), next->status};
    input = std::move(next->output);
    node = next->branch != nullptr ? next->branch : node->after(next->handle);
  }
}

Task<Result<CanvasEnd>> run_canvas(Run& run, Frame frame, Value input) {
  Result<ChainEnd> end = co_await run_chain(run, frame, frame.plan.entrypoint, std::move(input));
  if (end) co_return CanvasEnd{std::move(*end)};

  const Node* handler = frame.plan.error_handler;
  if (!can_be_caught(end.error()) || handler->after(Handle::source) == nullptr)
    co_return Failure(std::move(end.error()));
  Result<ChainEnd> handling =
      co_await run_chain(run, frame, handler, Value::text(end.error().as_text()));
  if (handling) co_return CanvasEnd{std::move(*handling), std::move(end.error())};

  Error& second = handling.error();
  if (second.cause.empty()) second.cause = "while handling: " + end.error().with_cause();
  co_return Failure(std::move(second));
}

bool can_be_caught(const Error& error) {
  return error.code != ErrorCode::timeout && error.code != ErrorCode::rollback;
}

}  // namespace easel
