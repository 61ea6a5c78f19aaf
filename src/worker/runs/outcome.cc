#include "worker/runs/outcome.h"

#include "model/journal/entry.h"
#include "runtime/engine/runtime.h"

namespace easel {
namespace {

const char* status_of(const Error& error) {
  if (error.code == ErrorCode::denied) return "denied";
  return error.code == ErrorCode::in_doubt ? "in_doubt" : "failed";
}

}  // namespace

void write_outcome(Json& facts, const Step& step, const Result<Next>& outcome) {
  if (outcome) {
    facts["status"] = "succeeded";
    if (outcome->handle != Handle::source) facts["handle"] = name_of(outcome->handle);
    if (outcome->branch != nullptr) facts["branch"] = outcome->branch->key;
    if (outcome->status) facts["httpCode"] = *outcome->status;
    return;
  }
  const Error& error = outcome.error();
  // Only the step whose effect is in doubt says so. Those around it have failed.
  facts["status"] = error.origin && error.code == ErrorCode::in_doubt ? "failed" : status_of(error);
  facts["failure"] = encode_failure(error);
  facts["error"] = step.run.mask().apply(error.with_cause());
}

Result<Next> read_outcome(const Json& facts, const Step& step, Value output) {
  if (facts.contains("failure")) return Failure(decode_failure(facts.at("failure")));
  Next next{
      std::move(output),
      parse_enum<Handle>(handle_names, text_member(facts, "handle")).value_or(Handle::source)};
  for (const Node* branch : step.node.branches) {
    if (branch->key == text_member(facts, "branch")) next.branch = branch;
  }
  if (facts.contains("httpCode")) next.status = facts.at("httpCode").get<int>();
  return next;
}

}  // namespace easel
