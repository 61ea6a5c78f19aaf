#include "model/queues/delivery_json.h"
#include "supervisor/tools/triggers/trigger_fields.h"

namespace easel {
namespace {

Result<Trigger> queue_trigger(const Call& call) {
  Trigger trigger = TRY(named_trigger(call));
  if (!trigger.reads_a_queue()) return invalid("triggerId: this trigger reads no queue");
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
               {"data", data_of(letter.message)}};
  if (letter.message.contains("binary")) item["base64"] = letter.message.at("binary");
  return item;
}

Result<Json> list_dead_letters(const Call& call) {
  const Trigger trigger = TRY(queue_trigger(call));
  DeadLetters& letters = call.store().dead_letters;
  const Mask mask = call.server.mask_of(trigger.project_id, call.environment());
  Json items = Json::array();
  std::size_t bytes = 0;
  for (const std::string& id : letters.ids(trigger.id, call.environment(), call.integer("limit"))) {
    const DeadLetter letter = letters.find(id).value();
    bytes += text_member(letter.message, "text").size();
    if (!items.empty() && bytes > limits::queue_message_bytes_max) break;
    items.push_back(describe(letter));
    for (const char* name : {"error", "data"}) mask.apply_inside(items.back()[name]);
  }
  return Json{{"items", std::move(items)},
              {"total", letters.count(trigger.id, call.environment())}};
}

Task<Result<Json>> resend_dead_letters(const Call& call) {
  const Trigger trigger = CO_TRY(queue_trigger(call));
  Coordinator& runs = call.server.runs();
  const QueueLink link = CO_TRY(runs.link_of(trigger, call.environment()));
  std::size_t resent = 0;
  const std::vector<std::string> ids = chosen_ids(call, trigger);
  for (const std::string& id : ids) {
    const std::optional<DeadLetter> letter = find_letter(call, id);
    if (!letter) continue;
    Json request = {{"message", letter->message}, {"copy", letter->copy}};
    const Result<Json> sent = co_await link.ask(runs.workers(), "resend", std::move(request));
    if (!sent) {
      const Mask mask = call.server.mask_of(trigger.project_id, call.environment());
      co_return fail("{} were sent again, and the others stay. {}", resent,
                     mask.apply(sent.error().message));
    }
    call.store().dead_letters.remove(id);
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

}  // namespace

std::vector<Tool> dead_letter_tools() {
  const Field trigger = required("triggerId", shape::text());
  const Field ids =
      optional("ids", shape::list(shape::text()).at_most(limits::dead_letters_listed_max),
               "All if left out.");
  const Field limit =
      optional("limit", shape::integer().between(1, limits::dead_letters_listed_max))
          .defaults_to(20);
  return {
      {.name = "list_dead_letters",
       .description = "The messages of a queue trigger's failed runs, oldest first.",
       .role = Role::creator,
       .arguments = {trigger, environment_argument(), limit},
       .run = list_dead_letters},
      // The release turn keeps two calls from sending one letter twice.
      {.name = "resend_dead_letters",
       .description = "Send dead letters to their stream again.",
       .role = Role::creator,
       .effect = Tool::Effect::runs,
       .arguments = {trigger, environment_argument(), ids},
       .run_async = resend_dead_letters,
       .is_release_step = true},
      {.name = "delete_dead_letters",
       .description = "Forget dead letters. A broker's copies stay.",
       .role = Role::creator,
       .effect = Tool::Effect::destroys,
       .arguments = {trigger, environment_argument(), ids},
       .run = delete_dead_letters},
  };
}

}  // namespace easel
