#include "runtime/engine/block_type.h"
#include "runtime/engine/conversions.h"
#include "runtime/engine/runtime.h"

namespace easel {
namespace {

struct Config {
  Expr path;
  Expr content;
  bool appends = false;
};

Task<Result<Next>> execute(const Step& step, const Config& config) {
  std::string path = CO_TRY(co_await step.text(config.path));
  const Value value = CO_TRY(co_await step.value(config.content));
  // Undefined is refused, since a misspelt name in the script would otherwise empty the file.
  if (value.is_undefined() && config.content.is_script())
    co_return fail("content is undefined. For an empty file, return \"\".");
  std::string content;
  if (!value.is_nullish()) content = CO_TRY(to_text_or_json(step.realm(), value));
  CallRequest call = step.describe(CallKind::write, "{} {}\n\n{}",
                                   config.appends ? "append to" : "write", path, content);
  auto writing = step.run.runtime().host().write(
      std::move(path), std::move(content), config.appends ? WriteMode::append : WriteMode::replace);
  const std::string written =
      CO_TRY(co_await step.run.call(step.record, std::move(call), std::move(writing)));
  co_return Next::source(Value::text("wrote " + written));
}

}  // namespace

BlockType writefile_block() {
  return define_block<Config>(
      {.type = "writefile",
       .name = "Write File",
       .summary = "Writes a UTF-8 file inside the server's write_root.",
       .output = "\"wrote <path>\"",
       .example = R"({"path": "~/out/digest.md", "content": "js: return input"})",
       .details = "It makes missing folders, and replaces a file in one step.",
       .code_field = "content",
       .uses_host = always},
      {{&Config::path, required("path", schema::text().at_least(1).or_js())},
       {&Config::content, optional("content", schema::text().or_js())},
       {&Config::appends,
        optional("append", schema::boolean(), "Adds the text and a line break.")}},
      execute);
}

}  // namespace easel
