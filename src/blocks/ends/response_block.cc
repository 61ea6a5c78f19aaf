#include <cmath>

#include "base/text.h"
#include "engine/block_type.h"
#include "engine/conversions.h"
#include "engine/stretch.h"

namespace easel {
namespace {

struct Config {
  Expr status;
  bool transforms = false;
  Expr transform;
};

bool is_status(double code) { return code >= 200 && code <= 599 && code == std::floor(code); }

std::optional<std::string> check_status(const Json& code) {
  const auto number = parse_number(trim(plain_text(code)));
  if (number && is_status(*number)) return std::nullopt;
  return fmt::format("{} is not an HTTP status. Use 200 to 599, or js: code that returns one.",
                     shorten(to_text(code), 60));
}

void check(const BlockCheck& checked) {
  const Block& block = checked.block;
  if (!block.data.contains("transformEnabled") &&
      !trim(text_member(block.data, "transformScript")).empty()) {
    checked.issues.warn(block.key, "{}.transformScript does not run. Set transformEnabled to true.",
                        block.key);
  }
}

Task<Result<Next>> execute(const Step& step, const Config& config) {
  // Nobody waits for a workflow's answer.
  if (rules_of(step.frame.plan.kind).is_durable) co_return Next::respond(200, step.input);
  const double status = CO_TRY(co_await step.number(config.status, "httpCode"));
  if (!is_status(status)) co_return fail("httpCode must be from 200 to 599, got {}", status);
  if (!config.transforms || config.transform.is_unset())
    co_return Next::respond(static_cast<int>(status), step.input);
  co_return Next::respond(static_cast<int>(status), CO_TRY(co_await step.value(config.transform)));
}

Json instruct(const Config& config, InstructionWriter& writer) {
  const Value* status = config.status.constant();
  if (status == nullptr || status->is_nullish()) return nullptr;
  Json instruction = {{"status", static_cast<int>(number_in(*status).value())}};
  if (config.transforms && !config.transform.is_unset())
    instruction["output"] = writer.operand(config.transform);
  return instruction;
}

}  // namespace

BlockType response_block() {
  return define_block<Config>(
      {.type = "response",
       .name = "Response",
       .summary = "Ends the run and sends its input as the body.",
       .handles = {},
       .output = "nothing: it ends the run",
       .example = R"({"httpCode": "201"})",
       .details = "The body goes out as JSON. Bytes go as they are, and so does text once the "
                  "canvas has set a Content-Type.",
       .code_field = "transformScript",
       .placement = Placement::chains,
       .check = check},
      {{&Config::status, optional("httpCode",
                                  shape::either({shape::text(), shape::number()})
                                      .or_js()
                                      .without_params()
                                      .where(check_status),
                                  "200 to 599.")
                             .defaults_to("200")},
       {&Config::transforms, optional("transformEnabled", shape::boolean())},
       {&Config::transform, optional("transformScript", shape::code(),
                                     "Gets the body as input, and returns what to send.")}},
      execute, instruct);
}

}  // namespace easel
