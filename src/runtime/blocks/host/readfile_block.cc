#include "runtime/engine/block_type.h"
#include "runtime/engine/flow_text.h"
#include "runtime/engine/runtime.h"

namespace easel {
namespace {

struct Config {
  Expr path;
  std::vector<std::string> encodings;
};

Task<Result<Next>> execute(const Step& step, const Config& config) {
  std::string path = CO_TRY(co_await step.text(config.path));
  CallRequest call = step.describe(CallKind::read, "read {}", path);
  const std::string text = CO_TRY(
      co_await step.run.call(step.record, std::move(call),
                             step.run.runtime().host().read(std::move(path), config.encodings)));
  co_return clipped(step, text, {.characters = 8000});
}

}  // namespace

BlockType readfile_block() {
  return define_block<Config>(
      {.type = "readfile",
       .name = "Read File",
       .summary = "Reads a text file on the server.",
       .output = "the text",
       .example = R"({"path": "~/reports/report_*.json"})",
       .details = "A flow clips it to 8000 characters.",
       .uses_host = always},
      {{&Config::path, required("path", schema::text().at_least(1).or_js(),
                                "With a glob, the last match by name.")},
       {&Config::encodings,
        optional(
            "encodings", schema::list(schema::text()).between(1, 20),
            "Tried in order. Without them: UTF-8, UTF-16 by its mark, or Big5 if it looks so.")}},
      execute);
}

}  // namespace easel
