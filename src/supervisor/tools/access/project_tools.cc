#include "base/text.h"
#include "supervisor/tools/items/route_paths.h"
#include "supervisor/tools/tool.h"

namespace easel {
namespace {

Json describe(const Project& project) {
  Json json = {{"id", project.id},
               {"name", project.name},
               {"slug", slug_of(project.name)},
               {"description", project.description}};
  if (!project.subdomain.empty()) json["subdomain"] = project.subdomain;
  if (project.is_hidden) json["hidden"] = true;
  return json;
}

std::optional<std::string> check_subdomain(const Json& value) {
  const auto& label = value.get_ref<const std::string&>();
  if (label.empty() || (is_word(label, "-") && label == to_lower(label) &&
                        is_letter(label.front()) && label.back() != '-'))
    return std::nullopt;
  return "use lower-case letters, digits and -, starting with a letter";
}

Result<> take_arguments(const Call& call, Project& project) {
  if (call.has("name")) project.name = call.text("name");
  if (call.has("description")) project.description = call.text("description");
  if (call.has("subdomain")) project.subdomain = call.text("subdomain");
  if (call.has("hidden")) project.is_hidden = call.flag("hidden");
  for (const Project& other : call.store().projects.all()) {
    if (other.id == project.id) continue;
    if (other.name == project.name)
      return fail(ErrorCode::conflict, "A project named \"{}\" already exists.", project.name);
    if (!other.subdomain.empty() && other.subdomain == project.subdomain) {
      return fail(ErrorCode::conflict, "Another project has the subdomain {}.", project.subdomain);
    }
  }
  return {};
}

Result<Json> list_projects(const Call& call) {
  Json rows = Json::array();
  for (const Project& project : call.visible_projects()) {
    if (!project.is_hidden || call.caller.role == Role::admin) rows.push_back(describe(project));
  }
  return page_of(call.page(), rows);
}

Result<Json> get_project(const Call& call) { return describe(TRY(call.project())); }

Result<Json> create_project(const Call& call) {
  if (!call.caller.project_id.empty())
    return fail(ErrorCode::forbidden, "A token for one project cannot create another.");
  Project project;
  TRY(take_arguments(call, project));
  const std::string id = call.store().projects.create(project).id;
  add_built_in_integrations(call.store(), id);
  return Json{{"id", id}};
}

Review review_new_project(const Call& call) {
  if (call.text("subdomain").empty()) return std::nullopt;
  return Change{
      .message = fmt::format(
          "Create the project {}, which takes over production requests for the subdomain {}.",
          to_text(call["name"]), call.text("subdomain"))};
}

Result<Json> update_project(const Call& call) {
  Project project = TRY(call.project());
  TRY(take_arguments(call, project));
  call.store().projects.save(project);
  // A new subdomain puts its routes beside other ones.
  for (const Item& route : call.store().items.of_project(project.id, Kind::route))
    TRY(check_live_path(call.store(), route));
  Json result = describe(project);
  result["hidden"] = project.is_hidden;
  return result;
}

}  // namespace

std::vector<Tool> project_tools() {
  const Shape name = shape::text().between(1, 50);
  const Field description = optional("description", shape::text().at_most(1000));
  const Field subdomain = optional("subdomain", shape::text().at_most(63).where(check_subdomain),
                                   "Its routes then answer only on hosts that start with this.");
  return {
      {.name = "list_projects",
       .description = "List projects. Where there is one, other tools need no projectId.",
       .arguments = {page_argument()},
       .run = list_projects},
      {.name = "get_project",
       .description = "Get a project.",
       .arguments = {project_argument()},
       .run = get_project},
      {.name = "create_project",
       .description = "Create a project.",
       .role = Role::creator,
       .effect = Tool::Effect::writes,
       .arguments = {required("name", name), description, subdomain},
       .run = create_project,
       .review = review_new_project},
      {.name = "update_project",
       .description = "Change a project.",
       .role = Role::admin,
       .effect = Tool::Effect::writes,
       .arguments = {project_argument(), optional("name", name), description, subdomain,
                     optional("hidden", shape::boolean())},
       .run = update_project},
  };
}

}  // namespace easel
