#include "base/limits.h"
#include "runtime/engine/block_type.h"
#include "runtime/engine/run.h"

namespace easel {
namespace {

struct Config {
  Expr values;
  bool uses_input = false;
  std::int64_t concurrency = 1;
  std::optional<std::int64_t> batch_size;
  bool collects = false;
};

// A copy, so that a body which adds to the list does not prolong the loop.
Task<Result<Value>> copy_items(const Step& step, const Config& config) {
  const Value subject = config.uses_input ? step.input : CO_TRY(co_await step.value(config.values));
  if (subject.is_nullish()) co_return fail("cannot loop over {}", subject.type_name());
  co_return step.realm().to_array(subject);
}

// One execution of the loop. Each of its lanes takes the next round, until none is left.
class Rounds {
 public:
  Rounds(const Step& step, const Config& config, std::vector<Value> items)
      : step_(step),
        config_(config),
        items_(std::move(items)),
        size_(config.batch_size.value_or(1)),
        count_((items_.size() + size_ - 1) / size_) {
    if (config.collects) results_.resize(count_);
  }

  // After a failure the rounds under way go to their end, so that none is cut off in a write.
  Task<Result<Next>> run() {
    const std::size_t lane_count = std::min<std::size_t>(config_.concurrency, count_);
    if (lane_count == 1) {
      co_await run_lane();
    } else {
      Parallel lanes(step_.run.executor());
      for (std::size_t i = 0; i < lane_count; ++i) lanes.spawn(run_lane());
      co_await lanes.until_all_end();
    }
    if (early_end_) co_return std::move(*early_end_);
    co_return Next::source(config_.collects ? CO_TRY(step_.realm().make_array(results_)) : Value());
  }

 private:
  Task<> run_lane() {
    while (next_ < count_ && !early_end_) {
      const std::size_t round = next_++;
      const Result<Value> input = input_of(round);
      Result<ChainEnd> body =
          input ? co_await step_.run_executor(*input, static_cast<std::int64_t>(round))
                : Failure(input.error());
      if (body && !body->status) {
        if (config_.collects) results_[round] = std::move(body->output);
      } else if (!early_end_) {
        early_end_ =
            body ? Result<Next>(Next::respond(std::move(*body))) : Failure(std::move(body.error()));
      }
    }
  }

  Result<Value> input_of(std::size_t round) {
    if (!config_.batch_size) return std::move(items_[round]);
    const auto rest = std::span(items_).subspan(round * size_);
    return step_.realm().make_array(rest.first(std::min(size_, rest.size())));
  }

  const Step& step_;
  const Config& config_;
  std::vector<Value> items_;
  std::size_t size_;  // of a round, in items
  std::size_t count_;
  std::size_t next_ = 0;
  std::vector<Value> results_;
  std::optional<Result<Next>> early_end_;  // an error or a response
};

Task<Result<Next>> execute(const Step& step, const Config& config) {
  const Value list = CO_TRY(co_await step.once("items", copy_items(step, config)));
  Rounds rounds(step, config, CO_TRY(step.realm().items(list)));
  co_return co_await rounds.run();
}

InferredType infer_output(const InferenceInput& given) {
  const bool gives_results = flag_member(given.data, "collect") && given.handle == Handle::source;
  return gives_results ? InferredType() : infer::loop_end(given);
}

void check(const BlockCheck& checked) {
  if (checked.is_on("useParam")) checked.warn_if_chosen({"values"}, "while useParam is on");
}

}  // namespace

BlockType foreachloop_block() {
  return define_block<Config>(
      {.type = "foreachloop",
       .name = "For Each Loop",
       .summary = "Runs a chain once for each item of a list.",
       .handles = {{Handle::source, "After the loop."},
                   {Handle::executor,
                    "The body. Its input is the item, or with batchSize a list of items."}},
       .output = "undefined; with collect, each round's last output, in the list's order",
       .infer = infer_output,
       .example = R"({"useParam": true})",
       .details = "Rounds share variables. After a failure or a response no round starts, and "
                  "those under way go to their end.",
       .nesting = Nesting::rounds,
       .check = check},
      {{&Config::values, optional("values", schema::list(schema::any()), "A fixed list.")
                             .defaults_to(Json::array())},
       {&Config::uses_input,
        optional("useParam", schema::boolean(), "Loop over the input instead.")},
       {&Config::concurrency,
        optional("concurrency",
                 schema::integer().between(1, limits::rounds_at_once_max).or_numeric_text(),
                 "Rounds at once.")
            .defaults_to(1)},
       {&Config::batch_size,
        optional("batchSize",
                 schema::integer().between(1, limits::list_items_max).or_numeric_text(),
                 "Items for each round.")},
       {&Config::collects, optional("collect", schema::boolean(), "Output the rounds' results.")},
       optional("block", schema::any()).hidden()},
      execute);
}

}  // namespace easel
