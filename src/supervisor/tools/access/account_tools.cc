#include "supervisor/tools/access/accounts.h"
#include "supervisor/tools/result_schemas.h"

namespace easel {
namespace {

Schema role_schema() { return schema::titled("Role", schema::choice_of(role_names)); }

Schema me_schema() {
  return schema::titled(
      "Me", schema::object({
                required("id", schema::text()),
                required("name", schema::text()),
                required("email", schema::text().or_null()),
                required("role", role_schema()),
                required("isSystemAdmin", schema::boolean()),
                required("acl", schema::list(schema::object({required("projectId", schema::text()),
                                                             required("role", schema::text())}))),
            }));
}

Schema instance_schema() {
  return schema::titled(
      "Instance",
      schema::object({
          required("name", schema::text()),
          required("version", schema::text()),
          required("routesUrl", schema::text()),
          required("limits", schema::object({required("script_cpu_ms", schema::integer()),
                                             required("worker_memory_mb", schema::integer()),
                                             required("body_mb", schema::integer())})),
          optional("mcpCommand", schema::text(), "Only for an admin."),
      }));
}

Schema token_schema() {
  return schema::titled("Token", schema::object({
                                     required("id", schema::text()),
                                     required("name", schema::text()),
                                     required("role", role_schema()),
                                     required("projectId", schema::text().or_null()),
                                     required("host", schema::boolean()),
                                     required("createdAt", schema::text()),
                                 }));
}

}  // namespace

std::vector<Tool> account_tools() {
  return {
      {.name = "whoami",
       .description = "Your token's name, role and projects.",
       .result = me_schema(),
       .run = whoami},
      {.name = "get_instance_info",
       .description = "The server's version, limits and production URL.",
       .result = instance_schema(),
       .run = get_instance_info},
      {.name = "create_token",
       .description = "Make a token. Its secret is shown only now.",
       .role = Role::admin,
       .effect = Tool::Effect::writes,
       .arguments = {required("name", schema::text().between(1, 100)),
                     required("role", schema::choice({"viewer", "creator", "admin",
                                                      std::string(admin_alias)})),
                     optional("projectId", schema::text(), "Limits it to one project."),
                     optional("host", schema::boolean(),
                              "Lets it use blocks that act as the server's user.")},
       .result =
           schema::extended(token_schema(), {required("token", schema::text(), "Its secret.")}),
       .run = create_token},
      {.name = "list_tokens",
       .description = "List tokens, without their secrets.",
       .role = Role::admin,
       .result = schema::list(token_schema()),
       .run = list_tokens},
      {.name = "revoke_token",
       .description = "Revoke a token, by name or id.",
       .role = Role::admin,
       .effect = Tool::Effect::destroys,
       .arguments = {optional("name", schema::text()), optional("id", schema::text())},
       .result = schema::object({required("revoked", schema::text())}),
       .run = revoke_token},
  };
}

}  // namespace easel
