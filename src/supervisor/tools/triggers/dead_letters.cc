#include "supervisor/tools/triggers/dead_letters.h"

#include "model/integrations/queue_message.h"
#include "supervisor/tools/async_call.h"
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
  for (const std::string& id : resending.ids) {
    std::optional<DeadLetter> letter =
        CO_TRY(co_await call.read([id](const Call& job) { return find_letter(job, id); }));
    if (!letter) continue;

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
