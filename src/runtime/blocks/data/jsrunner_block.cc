#include "runtime/engine/block_type.h"
#include "runtime/engine/stretch.h"

namespace easel {
namespace {

struct Config {
  Expr code;
};

Task<Result<Next>> execute(const Step& step, const Config& config) {
  co_return Next::source(CO_TRY(co_await step.value(config.code)));
}

Json instruct(const Config& config, InstructionWriter& writer) {
  return {{"output", writer.operand(config.code)}};
}

}  // namespace

BlockType jsrunner_block() {
  return define_block<Config>(
      {.type = "jsrunner",
       .name = "JS Runner",
       .summary = "Runs JavaScript.",
       .output = "what the script returns",
       .infer = infer::script_result,
       .example = R"({"value": "return { total: input.price * input.qty }"})",
       .details =
           "The code is the body of an async function. It can use input, outputs, params, "
           "getQueryParam, getRouteParam, getHeader, "
           "getCookie, getRequestBody, getRawBody, setHeader, setCookie, logger, httpClient, fetch "
           "and jwt, and import crypto, buffer, "
           "dayjs, zod and underscore. Assigning an undeclared name sets a variable for this run.",
       .code_field = "value"},
      {{&Config::code, required("value", schema::code())}}, execute, instruct);
}

}  // namespace easel
