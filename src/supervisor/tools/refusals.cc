#include "supervisor/tools/refusals.h"

#include "base/error_json.h"

namespace easel {
namespace {

std::string_view preamble(ErrorCode code) {
  if (code == ErrorCode::invalid) return "Invalid input: ";
  if (code == ErrorCode::not_found) return "Not found: ";
  return http_status(code) == http_status(ErrorCode::conflict) ? "Easel API error 409: " : "";
}

}  // namespace

Failure not_found(std::string_view what) {
  return fail(ErrorCode::not_found, "{} not found", what);
}

Failure already_exists(std::string field, std::string_view what, std::string_view remedy) {
  Failure failure =
      about_field(std::move(field), fail(ErrorCode::already_exists, "{} already exists.", what));
  if (remedy.empty()) return failure;
  return with_hint(std::move(failure), fmt::format("To change it, give {}.", remedy));
}

Failure required_to_create(std::string field, std::string_view what, std::string_view id_argument) {
  return with_hint(invalid_field(std::move(field), "is required to create {}.", what),
                   fmt::format("To change one, give {}.", id_argument));
}

std::string refusal_text(const Error& error) {
  return fmt::format("{}{}", preamble(error.code), error.with_cause());
}

Json describe_refusal(const Error& error) {
  Json json = {{"code", name_of(error.code)}, {"message", error.with_cause()}};
  if (error.problems.empty()) return json;

  const Problem& first = error.problems.front();
  if (!first.block.empty()) json["block"] = first.block;
  if (!first.field.empty()) json["field"] = first.field;
  for (const Problem& problem : error.problems) json["problems"].push_back(describe(problem));
  return json;
}

}  // namespace easel
