#include "runtime/blocks/starting.h"

#include "runtime/engine/journal.h"
#include "runtime/engine/runtime.h"

namespace easel {

Result<Json> to_payload(Realm& realm, const Value& value) {
  const std::string json = TRY(realm.to_json(value));
  if (json.size() <= limits::trigger_payload_bytes_max) return parse_json(json);
  return fail(
      "the payload passes {} KB (trigger_payload_bytes_max). Store the data, and send its key.",
      limits::trigger_payload_bytes_max / limits::kib);
}

Task<Result<StartedRun>> start_other_run(const Step& step, StartRun request) {
  request.project_id = step.run.library().project_id;
  request.started_by = step.run.plan().title;
  request.run_id = step.run.id();
  if (step.journal() != nullptr && request.idempotency_key.empty())
    request.idempotency_key = step.journal()->key_of(step);
  // The key makes this safe to repeat, so it needs the commit but no intent.
  CO_TRY(co_await step.run.before_effect(0));
  StartedRun started = CO_TRY(co_await step.run.runtime().ask(request));
  step.note("hasEffect", true);
  if (Observer* observer = step.run.observer()) observer->on_run_started(step, started.id);
  co_return started;
}

}  // namespace easel
