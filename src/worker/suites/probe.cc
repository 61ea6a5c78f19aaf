#include "worker/suites/probe.h"

#include <set>

#include "model/canvas/coverage.h"
#include "model/suites/suite.h"
#include "runtime/engine/block_type.h"

namespace easel {

Probe::Probe(const Json& hooks, const CompiledScripts& scripts, Json facts)
    : facts_(std::move(facts)) {
  for (const Json& hook : hooks) {
    const std::string& key = text_member(hook, "blockId");
    const auto action_of = [&](const char* moment) -> Action {
      const Json& given = member(hook, moment);
      const std::string& value = text_member(given, "value");
      if (given.is_null()) return {};
      if (text_member(given, "kind") == "json")
        return Action(std::in_place_type<Json>, parse_json(value).value());
      return test_script(scripts, value, fmt::format("{}.{}", key, moment));
    };
    hooks_[key] = {action_of("onBefore"), action_of("onAfter")};
  }
}

Task<Result<Next>> Probe::around(const Step& step) {
  note_arrival(step);
  const auto hook = step.is_on_root_canvas() ? hooks_.find(step.node.key) : hooks_.end();
  auto work = hook == hooks_.end() ? execute(step) : execute_with(step, hook->second);
  Result<Next> next = co_await work;
  const bool matched_no_case =
      next && next->handle == Handle::switch_case && next->branch == nullptr;
  if (next && !next->status && !matched_no_case)
    taken_[step.frame.plan.id].insert(branch_name(step.node.key, next->handle));
  co_return next;
}

void Probe::note_arrival(const Step& step) {
  std::set<std::string>& parts = taken_[step.frame.plan.id];
  parts.insert(step.node.key);
  const Step* outer = step.frame.parent;
  if (outer == nullptr || &outer->frame.plan != &step.frame.plan) return;
  for (const auto& [handle, first] : outer->node.links) {
    if (first == &step.node && wraps_a_chain(handle))
      parts.insert(branch_name(outer->node.key, handle));
  }
}

Task<Result<Next>> Probe::execute(const Step& step) {
  executed_[step.frame.plan.id].insert(step.node.key);
  if (!step.node.block_type->asks_a_person) return step.execute();
  const bool is_inside = !step.is_on_root_canvas();
  return ready<Result<Next>>(break_off(fmt::format(
      "{} waits for a person, and a test asks nobody. Answer it with an onBefore hook on {}.",
      step.node.key,
      is_inside ? "the block that calls the " + step.frame.plan.title : "that block")));
}

Task<Result<Next>> Probe::execute_with(const Step& step, Hook& hook) {
  const std::int64_t call = ++hook.calls;
  Value input = step.input;
  if (const Json* output = std::get_if<Json>(&hook.before))
    co_return answer_in_place(step, Value::of(*output), "");
  if (const Script* script = std::get_if<Script>(&hook.before)) {
    ScriptOutcome verdict = CO_TRY(co_await run_script(step, *script, call, {}));
    if (verdict.skipped_output)
      co_return answer_in_place(step, std::move(*verdict.skipped_output), verdict.handle);
    if (!verdict.returned.is_undefined()) input = std::move(verdict.returned);
  }

  const Step hooked{step.run, step.frame, step.node, std::move(input), step.ordinal};
  Next next = CO_TRY(co_await execute(hooked));
  if (next.status) co_return next;
  if (const Json* output = std::get_if<Json>(&hook.after)) next.output = Value::of(*output);
  if (const Script* script = std::get_if<Script>(&hook.after)) {
    ScriptOutcome verdict = CO_TRY(co_await run_script(hooked, *script, call, next.output));
    if (verdict.skipped_output)
      co_return break_off(script->name + " called t.skip, which is only for onBefore.");
    if (!verdict.returned.is_undefined()) next.output = std::move(verdict.returned);
  }
  CO_TRY(step.save(next));
  co_return next;
}

// With t.fail, this fails as the block itself would have.
Task<Result<ScriptOutcome>> Probe::run_script(const Step& step, const Script& script,
                                              std::int64_t call, Value output) {
  Json facts = facts_;
  facts["call"] = call;
  facts["block"] = {{"key", step.node.key}, {"type", step.node.type}, {"name", step.node.name}};
  Result<ScriptOutcome> verdict =
      co_await run_test_script(step, script, std::move(facts), std::move(output));
  if (!verdict && verdict.error().code == ErrorCode::timeout) co_return verdict;
  if (!verdict)
    co_return break_off(
        fmt::format("The hook {} threw: {}", script.name, verdict.error().with_cause()));
  for (const std::string& check : verdict->failed_checks) {
    if (failed_checks_.size() < limits::failed_checks_max)
      failed_checks_.push_back(fmt::format("{}: {}", script.name, check));
  }
  if (!verdict->failure) co_return verdict;
  step.is_mocked = true;
  co_return fail("{}", *verdict->failure);
}

Result<Next> Probe::answer_in_place(const Step& step, Value output,
                                    const std::string& handle_name) {
  const BlockType& type = *step.node.block_type;
  const std::optional<Handle> handle =
      handle_name.empty() ? skipping_handle(type) : parse_enum<Handle>(handle_names, handle_name);
  if (!can_be_skipped(type))
    return break_off(step.node.key + " steers the run, so a hook cannot skip it.");
  if (!handle || type.find_handle(*handle) == nullptr || wraps_a_chain(*handle))
    return break_off(fmt::format("t.skip: {} has no \"{}\" handle.", step.node.key, handle_name));
  step.is_mocked = true;
  if (handle == Handle::denied && step.node.after(Handle::denied) == nullptr)
    return fail(ErrorCode::denied, "The gate was rejected.");
  Next next = Next::through(*handle, std::move(output));
  TRY(step.save(next));
  return next;
}

// Ends the run for a fault of the test itself, with a code that no error handler of the canvas can
// catch.
Failure Probe::break_off(std::string fault) {
  if (fault_.empty()) fault_ = std::move(fault);
  return fail(ErrorCode::exhausted, "{}", fault_);
}

}  // namespace easel
