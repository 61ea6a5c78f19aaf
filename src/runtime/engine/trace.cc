#include "runtime/engine/trace.h"

#include "base/text.h"
#include "runtime/engine/runtime.h"

namespace easel {
namespace {

constexpr std::size_t output_chars_max = 240;

std::string shown(const Step& step, std::string_view text) {
  return shorten(step.run.mask().apply(text), output_chars_max);
}

std::string preview(const Step& step, const Value& value) {
  Realm& realm = step.realm();
  if (value.is_undefined()) return "undefined";
  if (const auto binary = realm.as_binary(value).value_or(std::nullopt))
    return count_of(binary->bytes.size(), "byte");
  const std::string json = realm.to_json(value).value_or("(not JSON)");
  return shorten(step.run.mask().apply_to_json(json), output_chars_max);
}

}  // namespace

Task<Result<Next>> Trace::around(const Step& step) {
  return step.frame.depth == 0 ? record(step) : step.execute();
}

Task<Result<Next>> Trace::record(const Step& step) {
  const bool is_middleware = !step.is_on_root_canvas();
  const std::string block =
      fmt::format("{}{} ({})", is_middleware ? step.frame.plan.title + ": " : "", step.node.key,
                  step.node.type);
  // This line is what shows if the block is cancelled. Top-level blocks run one at a time, so it is
  // still the last line below.
  steps_.push_back(block + " did not finish");
  const Instant start = Clock::now();
  Result<Next> next = co_await step.execute();
  const auto duration = std::chrono::round<Milliseconds>(Clock::now() - start).count();
  steps_.back() = next
                      ? fmt::format("{} ok {}ms → {}", block, duration, preview(step, next->output))
                      : fmt::format("{} ERROR {}ms: {}", block, duration,
                                    shown(step, next.error().with_cause()));
  co_return next;
}

void Trace::on_log(log::Level level, const std::string& text) {
  if (logs_.size() > limits::trace_logs_max) return;
  logs_.push_back(logs_.size() == limits::trace_logs_max
                      ? "More lines are in the server's log (trace_logs_max)."
                      : fmt::format("{}: {}", log::level_names.at(std::to_underlying(level)),
                                    shorten(text, 1000)));
}

}  // namespace easel
