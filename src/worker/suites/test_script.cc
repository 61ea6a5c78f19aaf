#include "worker/suites/test_script.h"

#include "runtime/engine/conversions.h"

namespace easel {

Script test_script(const CompiledScripts& scripts, std::string_view source, std::string name) {
  const std::string* compiled = find_compiled(scripts, source);
  return {compiled != nullptr ? *compiled : "() => () => {}", std::move(name)};
}

Task<Result<ScriptOutcome>> run_test_script(const Step& step, const Script& script, Json facts,
                                            Value output) {
  Realm& realm = step.realm();
  facts["failedChecksMax"] = limits::failed_checks_max;
  const Value scope = CO_TRY(step.run.scope());
  const Value names = CO_TRY(realm.make_test_names(scope, Value::of(facts), output));
  ScriptOutcome verdict{CO_TRY(co_await step.run.scripts().call(script, step, step.input, names))};

  const Json told = CO_TRY(as_json(realm, CO_TRY(realm.get(names, "verdict"))));
  verdict.check_count = integer_member(told, "checkCount");
  for (const Json& check : member(told, "failedChecks"))
    verdict.failed_checks.push_back(plain_text(check));
  if (flag_member(told, "isSkipped"))
    verdict.skipped_output = CO_TRY(realm.get(names, "skippedOutput"));
  verdict.handle = text_member(told, "handle");
  if (told.contains("failure")) verdict.failure = text_member(told, "failure");
  co_return verdict;
}

}  // namespace easel
