#include "base/error_json.h"

namespace easel {

Json describe(const Problem& problem) {
  Json json = Json::object();
  if (!problem.block.empty()) json["block"] = problem.block;
  if (!problem.field.empty()) json["field"] = problem.field;
  if (problem.line != 0) json["line"] = problem.line;
  json["reason"] = problem.reason;
  return json;
}

Json describe_run_error(const Error& error) {
  Json json = {{"code", name_of(error.code)}};
  if (error.origin)
    json["block"] = {
        {"key", error.origin->key}, {"type", error.origin->type}, {"name", error.origin->name}};
  if (error.origin && !error.origin->canvas.empty()) {
    merge_members(json["block"], {{"canvas", error.origin->canvas},
                                  {"customBlockId", error.origin->custom_block_id}});
  }
  json["message"] = error.message;
  if (!error.cause.empty()) json["detail"] = error.cause;
  if (!error.stack.empty()) json["stack"] = error.stack;
  return json;
}

}  // namespace easel
