#include "runtime/engine/block_type.h"
#include "runtime/engine/flow_text.h"
#include "runtime/engine/runtime.h"

namespace easel {
namespace {

struct Config {
  Expr query;
  std::int64_t count = 0;
};

Task<Result<Next>> execute(const Step& step, const Config& config) {
  std::string query = CO_TRY(co_await step.text(config.query));
  CallRequest call = step.describe(CallKind::read, "search for {} notes: {}", config.count, query);
  const std::vector<NoteHit> hits = CO_TRY(co_await step.run.call(
      step.record, std::move(call),
      step.run.runtime().host().search_notes(std::move(query), config.count)));
  std::vector<std::string> snippets;
  snippets.reserve(hits.size());
  for (const NoteHit& hit : hits) snippets.push_back(fmt::format("[{}] {}", hit.source, hit.text));
  co_return clipped(step, join(snippets, "\n---\n"), {.characters = 6000});
}

}  // namespace

BlockType kb_block() {
  return define_block<Config>(
      {.type = "kb",
       .name = "Knowledge Base",
       .summary = "Searches the Markdown folders that easel.toml names.",
       .output = "the best passages, each as \"[file] text\", with --- between them",
       .calls_outside = true,
       .example = R"({"query": "refund rules", "k": 5})",
       .details = "A flow clips them to 6000 characters."},
      {{&Config::query, required("query", schema::text().at_least(1).or_js())},
       {&Config::count,
        optional("k", schema::integer().between(1, 1000).or_numeric_text(), "How many.")
            .defaults_to(5)}},
      execute);
}

}  // namespace easel
