#include "runtime/engine/block_type.h"
#include "runtime/engine/stretch.h"

namespace easel {
namespace {

struct Config {
  bool uses_js = false;
  Expr js;
  std::vector<std::pair<std::string, std::string>> renames;
};

Task<Result<Next>> execute(const Step& step, const Config& config) {
  if (config.uses_js) co_return Next::source(CO_TRY(co_await step.value(config.js)));
  std::vector<NamedValue> entries;
  entries.reserve(config.renames.size());
  for (const auto& [from, to] : config.renames)
    entries.emplace_back(to, CO_TRY(step.realm().get(step.input, from)));
  co_return Next::source(CO_TRY(step.realm().make_object(entries)));
}

Json instruct(const Config& config, InstructionWriter& writer) {
  return config.uses_js ? Json{{"output", writer.operand(config.js)}} : Json();
}

void check(const BlockCheck& checked) {
  const Block& block = checked.block;
  if (checked.is_on("useJs")) {
    checked.warn_if_chosen({"fieldMap"}, "while useJs is on");
  } else if (!is_blank(checked["js"])) {
    checked.issues.warn({block.key, "js"}, "{}.js does not run. Set useJs to true.", block.key);
  }
}

InferredType infer_output(const InferenceInput& given) {
  if (flag_member(given.data, "useJs")) return given.script;
  InferredType renamed;
  for (const Json& name : member(given.data, "fieldMap")) renamed.add_field(plain_text(name), {});
  return renamed;
}

}  // namespace

BlockType transformer_block() {
  return define_block<Config>(
      {.type = "transformer",
       .name = "Transformer",
       .summary = "Picks and renames the input's fields, or reshapes it with a script.",
       .output = "an object with only the mapped fields, or what the script returns",
       .infer = infer_output,
       .example = R"({"fieldMap": {"first_name": "firstName"}})",
       .code_field = "js",
       .check = check},
      {{&Config::renames, optional("fieldMap", schema::map(schema::text(), schema::text()),
                                   "From the input's name to the output's.")},
       {&Config::uses_js, optional("useJs", schema::boolean(), "Run `js` instead.")},
       {&Config::js, optional("js", schema::code())}},
      execute, instruct);
}

}  // namespace easel
