#include <cmath>

#include "base/net/http_wire.h"
#include "base/text.h"
#include "model/canvas/validate.h"
#include "runtime/engine/block_type.h"
#include "runtime/engine/conversions.h"
#include "runtime/engine/stretch.h"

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

// Nothing if a script gives it.
std::optional<int> fixed_status(const Config& config) {
  const Value* status = config.status.constant();
  if (status == nullptr || status->is_nullish()) return std::nullopt;
  return static_cast<int>(number_in(*status).value());
}

bool shares_canvas_with_a_transaction(const BlockCheck& checked) {
  return std::ranges::count(checked.canvas.blocks, "db_transaction", &Block::type) > 0;
}

void check(const BlockCheck& checked) {
  const Block& block = checked.block;
  if (!block.data.contains("transformEnabled") && !is_blank(checked["transformScript"])) {
    checked.issues.warn({block.key, "transformScript"},
                        "{}.transformScript does not run. Set transformEnabled to true.",
                        block.key);
  }
  const std::string status = plain_text(checked["httpCode"]);
  const auto number = parse_integer(status);
  if (!rules_of(checked.context.kind).is_durable) {
    if (checked.is_on("transformEnabled") && number && !status_has_body(static_cast<int>(*number)))
      checked.warn_if_chosen({"transformScript"},
                             "with the status " + status + ", which has no body");
  } else if (!number || !shares_canvas_with_a_transaction(checked)) {
    checked.warn_if_chosen({"httpCode"}, "in a workflow, which has no caller");
  }
}

// Nobody waits for a workflow's answer, so there a status only tells a transaction how to end.
Task<Result<int>> status_of(const Step& step, const Config& config) {
  if (rules_of(step.frame.plan.kind).is_durable) co_return fixed_status(config).value_or(200);
  const double status = CO_TRY(co_await step.number(config.status, "httpCode"));
  if (!is_status(status)) co_return fail("httpCode must be from 200 to 599, got {}", status);
  co_return static_cast<int>(status);
}

Task<Result<Next>> execute(const Step& step, const Config& config) {
  const int status = CO_TRY(co_await status_of(step, config));
  if (!config.transforms || config.transform.is_unset())
    co_return Next::respond(status, step.input);
  co_return Next::respond(status, CO_TRY(co_await step.value(config.transform)));
}

Json instruct(const Config& config, InstructionWriter& writer) {
  const std::optional<int> status = fixed_status(config);
  if (!status) return nullptr;
  Json instruction = {{"status", *status}};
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
                                  schema::either({schema::text(), schema::number()})
                                      .or_js()
                                      .without_params()
                                      .where(check_status),
                                  "200 to 599.")
                             .defaults_to("200")},
       {&Config::transforms, optional("transformEnabled", schema::boolean())},
       {&Config::transform, optional("transformScript", schema::code(),
                                     "Gets the body as input, and returns what to send.")}},
      execute, instruct);
}

}  // namespace easel
