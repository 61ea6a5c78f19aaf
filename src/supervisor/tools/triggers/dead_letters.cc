#include "supervisor/tools/triggers/dead_letters.h"

#include "model/integrations/queue_message.h"
#include "supervisor/runs/run_service.h"
#include "supervisor/tools/access/host_access.h"
#include "supervisor/tools/async_call.h"
#include "supervisor/tools/runs/retries.h"
#include "supervisor/tools/runs/run_results.h"
#include "supervisor/tools/triggers/trigger_fields.h"

namespace easel {
namespace {

Result<Trigger> queue_trigger(const Call& call) {
  Trigger trigger = TRY(named_trigger(call));
  if (!trigger.reads_a_queue()) return invalid_field("triggerId", "this trigger reads no queue");
  if (call.environment() == Environment::production && call.caller.role < Role::admin)
    return fail(ErrorCode::forbidden, "You need the Admin role for production's dead letters.");
  return trigger;
}

// Those that the call names, or else all. They are read one at a time, since each may be large.
std::vector<std::string> chosen_ids(const Call& call, const Trigger& trigger) {
  if (call.has("ids")) return call["ids"].get<std::vector<std::string>>();
  return call.store().dead_letters.ids(trigger.id, call.environment(),
                                       limits::dead_letters_scanned_max);
}

std::optional<DeadLetter> find_letter(const Call& call, const std::string& id) {
  std::optional<DeadLetter> letter = call.store().dead_letters.find(id);
  const bool is_its_own = letter && letter->trigger_id == call.text("triggerId") &&
                          letter->environment == call.environment();
  return is_its_own ? letter : std::nullopt;
}

Json describe(const DeadLetter& letter) {
  Json item = {{"id", letter.id},
               {"at", to_iso(letter.failed_at)},
               {"runId", letter.run_id},
               {"error", letter.error},
               {"data", letter.message.data()}};
  if (letter.message.binary) item["base64"] = *letter.message.binary;
  return item;
}

struct Resending {
  QueueLink link;
  Mask mask;
  std::vector<std::string> ids;
};

// True if a write of the run has gone out, and was not refused.
Result<bool> may_have_written(Store& store, const RunRecord& run) {
  const std::vector<Batches> generations = TRY(store.journals.read(run));
  EntryReader reader(generations);
  std::set<CallNumber> writes;
  while (const std::optional<Entry> entry = reader.next()) {
    if (std::holds_alternative<PassStart>(*entry) && !writes.empty()) return true;
    if (const auto* intent = std::get_if<WriteIntent>(&*entry)) writes.insert(intent->call);
    if (const auto* end = std::get_if<CallEnd>(&*entry);
        end != nullptr && end->outcome == Outcome::failed)
      writes.erase(end->call);
  }
  return !writes.empty();
}

// Where the letter's run has written, a new run would write the same again. So that run is resumed
// instead, and its letters go once it succeeds. False if the letter is to be sent.
Result<bool> resume_run_of(const Call& call, RunStates& states, const std::string& run_id) {
  const std::optional<RunRecord> run = call.store().runs.find(run_id);
  if (!run || run->is_pruned || run->status == RunRecord::Status::succeeded) return false;
  if (!run->has_ended()) return !run->retry_of.empty() || run->is_reopened;
  if (run->doubts > 0)
    return fail(ErrorCode::conflict,
                "The run {} has a write in doubt. Settle that with resolve_step, and the run goes "
                "on with its messages.",
                run->id);
  if (!TRY(may_have_written(call.store(), *run))) return false;

  const SharedSnapshot snapshot = TRY(current_version(call.session, *run));
  if (run->environment == Environment::development)
    TRY(check_may_run(call, run->project_id, *snapshot));
  TRY(create_retry_of(call, states, {*run, *run, *snapshot, "resume"}));
  return true;
}

Result<Resending> prepare_resending(const Call& call) {
  const Trigger trigger = TRY(queue_trigger(call));
  return Resending{TRY(QueueLink::of(call.session, trigger, call.environment())),
                   call.session.mask_of(trigger.project_id, call.environment()),
                   chosen_ids(call, trigger)};
}

}  // namespace

Result<Json> list_dead_letters(const Call& call) {
  const Trigger trigger = TRY(queue_trigger(call));
  DeadLetters& letters = call.store().dead_letters;
  const Mask& mask = call.session.mask_of(trigger.project_id, call.environment());
  Json items = Json::array();
  std::size_t bytes = 0;
  for (const std::string& id : letters.ids(trigger.id, call.environment(), call.integer("limit"))) {
    const DeadLetter letter = letters.find(id).value();
    bytes += letter.message.text.size();
    if (!items.empty() && bytes > limits::queue_message_bytes_max) break;
    items.push_back(describe(letter));
    for (const char* name : {"error", "data"}) mask.apply_inside(items.back()[name]);
  }
  return Json{{"items", std::move(items)},
              {"total", letters.count(trigger.id, call.environment())}};
}

Task<Result<Json>> resend_dead_letters(const AsyncCall& call) {
  const Resending resending = CO_TRY(co_await call.read(prepare_resending));
  const QueueLink& link = resending.link;
  std::size_t resent = 0;
  std::map<std::string, bool> is_resumed;  // by run
  for (const std::string& id : resending.ids) {
    std::optional<DeadLetter> letter =
        CO_TRY(co_await call.read([id](const Call& job) { return find_letter(job, id); }));
    if (!letter) continue;

    if (!is_resumed.contains(letter->run_id)) {
      const Result<bool> resumed =
          co_await call.commit([&states = call.services.runs.states(), run_id = letter->run_id](
                                   const Call& job) { return resume_run_of(job, states, run_id); });
      if (!resumed)
        co_return fail(resumed.error().code, "{} were sent again, and the others stay. {}", resent,
                       resumed.error().message);
      is_resumed[letter->run_id] = *resumed;
    }
    if (is_resumed.at(letter->run_id)) {
      ++resent;
      continue;
    }
    const Result<> sent = co_await call.services.workers.ask(
        link.environment, ResendDeadLetter{link.address, std::move(letter->message), letter->copy});
    if (!sent)
      co_return fail("{} were sent again, and the others stay. {}", resent,
                     resending.mask.apply(sent.error().message));
    CO_TRY(co_await call.write([id](const Call& job) { job.store().dead_letters.remove(id); }));
    ++resent;
  }
  co_return Json{{"resent", resent}};
}

Result<Json> delete_dead_letters(const Call& call) {
  const Trigger trigger = TRY(queue_trigger(call));
  std::size_t deleted = 0;
  for (const std::string& id : chosen_ids(call, trigger)) {
    if (!find_letter(call, id)) continue;
    call.store().dead_letters.remove(id);
    ++deleted;
  }
  return Json{{"deleted", deleted}};
}

}  // namespace easel
