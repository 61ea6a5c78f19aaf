#include "runtime/engine/block_type.h"
#include "runtime/engine/chain.h"
#include "runtime/engine/run.h"

namespace easel {
namespace {

enum class OnError { rethrow, settle };

struct Config {
  Branches branches;
  OnError on_error = OnError::rethrow;
};

struct Race {
  Race(Executor& executor, std::size_t branches)
      : outputs(branches), unfinished(branches), decided(executor) {}

  std::vector<Value> outputs;
  std::size_t unfinished;
  std::optional<Result<Next>> early_end;  // an error or a response
  Event decided;
};

Task<> run_branch(const Step& step, const Config& config, Race& race, std::size_t index) {
  Result<ChainEnd> end = co_await step.run_chain(config.branches.nodes[index], step.input,
                                                 static_cast<std::int64_t>(index));
  if (race.early_end) co_return;
  if (end && end->status) {
    race.early_end = Next::respond(std::move(*end));
  } else if (end) {
    race.outputs[index] = std::move(end->output);
  } else if (config.on_error == OnError::settle && can_be_caught(end.error())) {
    race.outputs[index] = Value::text(end.error().as_text());
  } else {
    race.early_end = Failure(std::move(end.error()));
  }
  --race.unfinished;
  if (race.unfinished == 0 || race.early_end) race.decided.set();
}

Task<Result<Next>> execute(const Step& step, const Config& config) {
  const std::size_t count = config.branches.nodes.size();
  Race race(step.run.executor(), count);
  Parallel branches(step.run.executor());  // leaving cancels those that can no longer matter
  for (std::size_t i = 0; i < count && !race.early_end; ++i)
    branches.spawn(run_branch(step, config, race, i));
  if (count > 0) co_await branches.until(race.decided);
  if (race.early_end) co_return std::move(*race.early_end);
  co_return Next::source(CO_TRY(step.realm().make_array(race.outputs)));
}

void check(const BlockCheck& checked) {
  const auto branches = checked.canvas.targets(checked.block.key, Handle::orchestrate);
  for (const Json& entry : checked["order"]) {
    const std::string key = plain_text(entry);
    if (checked.canvas.find(key) != nullptr && std::ranges::count(branches, key) == 0)
      checked.warn_of_no_effect("order", fmt::format("on {}, which starts no branch", key));
  }
}

}  // namespace

BlockType orchestrator_block() {
  return define_block<Config>(
      {.type = "orchestrator",
       .name = "Orchestrator",
       .summary = "Runs several chains at the same time.",
       .handles = {{Handle::source, "After all branches."},
                   {Handle::orchestrate, "One edge for each branch. Each gets the block's input."}},
       .output = "a list of each branch's last output",
       .example = R"({"onError": "settle"})",
       .details =
           "Branches share variables. A response or a thrown error in one cancels the others.",
       .nesting = Nesting::branches,
       .check = check},
      {{&Config::branches,
        optional("order", schema::list(schema::block_key()),
                 "Each branch's first block, in the order of the output. Others follow.")
            .defaults_to(Json::array())},
       {&Config::on_error, optional("onError", schema::choice({"throw", "settle"}),
                                    "settle puts \"Error: <message>\" in the failed slot.")
                               .defaults_to("throw")}},
      execute);
}

}  // namespace easel
