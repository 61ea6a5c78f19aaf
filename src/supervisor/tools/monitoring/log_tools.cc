#include "supervisor/tools/tool.h"

namespace easel {
namespace {

Json describe(const Call& call, const SystemLog& entry) {
  const std::optional<Item> item = call.store().items.find(entry.resource_id);
  Json detail = entry.detail;
  std::string message = entry.message;
  // Every text of a failure can quote production's data, and a caller chooses the request's id.
  if (entry.environment == name_of(Environment::production) && call.caller.role < Role::admin) {
    for (const char* name : {"detail", "stack", "requestId"}) detail.erase(name);
    if (entry.type == "runtime")
      message = detail.contains("kind") ? text_member(detail, "kind") : "Error";
  }
  detail.erase("kind");
  return {{"resourceType", entry.resource_type},
          {"resourceId", entry.resource_id},
          {"resourceName", item ? Json(item->name) : Json()},
          {"level", entry.level},
          {"type", entry.type},
          {"message", std::move(message)},
          {"detail", std::move(detail)},
          {"updatedAt", to_iso(entry.updated_at)}};
}

Result<Json> get_system_logs(const Call& call) {
  call.server.failures().flush();
  const SystemLog filter{.project_id = TRY(call.project()).id,
                         .environment = call.text("env"),
                         .type = call.text("type"),
                         .level = call.text("level"),
                         .resource_id = call.text("resourceId"),
                         .owner_id = call.caller.id};
  Json entries = Json::array();
  for (const SystemLog& entry : call.store().logs.newest(filter, call.integer("limit")))
    entries.push_back(describe(call, entry));
  return entries;
}

}  // namespace

std::vector<Tool> log_tools() {
  return {
      {.name = "get_system_logs",
       .description =
           "Compile results and failed runs, newest first. The id in a 500 reply is detail.runId.",
       .arguments = {project_argument(), environment_argument(),
                     optional("level", shape::choice_of(log::level_names)),
                     optional("type", shape::choice({"compile", "runtime", "ephemeral"})),
                     optional("resourceId", shape::text()),
                     optional("limit", shape::integer().between(1, 200)).defaults_to(50)},
       .run = get_system_logs}};
}

}  // namespace easel
