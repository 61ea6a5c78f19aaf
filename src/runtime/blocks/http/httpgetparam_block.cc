#include "model/canvas/misspelling.h"
#include "model/canvas/validate.h"
#include "runtime/engine/block_type.h"
#include "runtime/engine/http_values.h"
#include "runtime/engine/run.h"

namespace easel {
namespace {

enum class Part { query, path };

struct Config {
  Expr name;
  Part part = Part::query;
};

Task<Result<Next>> execute(const Step& step, const Config& config) {
  const std::string name = CO_TRY(co_await step.text(config.name));
  if (config.part == Part::path)
    co_return Next::source(CO_TRY(path_value(step.realm(), step.run.exchange(), name)));
  co_return Next::source(CO_TRY(query_value(step.realm(), step.run.exchange(), name)));
}

void check(const BlockCheck& checked) {
  const auto& [canvas, block, spec, context, issues] = checked;
  if (!context.path_params) return;
  for (const Json& item :
       spec.is_multiple(block.data) ? checked["items"] : Json::array({block.data})) {
    const std::string& name = text_member(item, "name");
    if (text_member(item, "source") != "path" || is_computed_text(name) ||
        std::ranges::count(*context.path_params, name) > 0)
      continue;
    issues.warn(block.key, "{}: the route's path has no parameter \"{}\", so it gives \"\". {}",
                block.key, shorten(name, 80), trim(suggestion(name, *context.path_params)));
  }
}

}  // namespace

BlockType httpgetparam_block() {
  return define_block<Config>(
      {.type = "httpgetparam",
       .name = "Get Parameter",
       .summary = "Reads a query or path parameter.",
       .output = "the value, \"\" if absent, or a list if the query repeats the name",
       .example = R"({"name": "id", "source": "path"})",
       .multiple = Multiple::collects_outputs,
       .placement = Placement::requests,
       .check = check},
      {{&Config::name, required("name", schema::text().at_least(1).or_js())},
       {&Config::part, required("source", schema::choice({"query", "path"}))}},
      execute);
}

}  // namespace easel
