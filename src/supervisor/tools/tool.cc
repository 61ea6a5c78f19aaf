#include "supervisor/tools/tool.h"

#include "base/charset.h"
#include "base/text.h"
#include "supervisor/tools/access/audit.h"

namespace easel {

const Json& Call::operator[](std::string_view name) const {
  static const Json absent;
  const auto field = std::ranges::find(tool.arguments, name, &Field::name);
  const Json* value = field == tool.arguments.end() ? nullptr : field_value(*field, arguments);
  return value == nullptr ? absent : *value;
}

const Json* Call::sent(const Field& field) const {
  const auto found = arguments.find(field.name);
  return found != arguments.end() && field.is_set_by(*found) ? &*found : nullptr;
}

const std::string& Call::text(std::string_view name) const {
  static const std::string absent;
  return has(name) ? (*this)[name].get_ref<const std::string&>() : absent;
}

Kind Call::kind() const { return parse_enum<Kind>(kind_names, text("kind")).value(); }

Environment Call::environment() const {
  return parse_enum<Environment>(environment_names, text("env")).value();
}

std::vector<Project> Call::visible_projects() const {
  std::vector<Project> projects = store().projects.all();
  std::erase_if(projects, [&](const Project& project) { return !caller.sees(project.id); });
  return projects;
}

Result<Project> Call::project() const {
  std::vector<Project> projects = visible_projects();
  if (const std::string& wanted = text("projectId"); !wanted.empty()) {
    const auto found = std::ranges::find(projects, wanted, &Project::id);
    if (found == projects.end()) return not_found("Project");
    return *found;
  }
  if (projects.size() > 1)
    std::erase_if(projects, [](const Project& project) { return project.is_hidden; });
  if (projects.size() == 1) return projects.front();
  return invalid(
      "projectId: is required, since this token sees several projects. list_projects gives their "
      "ids.");
}

Result<std::string> Call::project_scope() const {
  if (!has("projectId")) return caller.project_id;
  return TRY(project()).id;
}

bool Call::reaches(const std::string& project_id) const {
  const std::string& wanted = text_member(arguments, "projectId");
  return caller.sees(project_id) && (wanted.empty() || wanted == project_id);
}

Result<Item> Call::item(Kind kind, const std::string& id) const {
  std::optional<Item> found = store().items.find(id);
  if (!found || found->kind != kind || !caller.sees(found->project_id))
    return not_found(rules_of(kind).title);
  return std::move(*found);
}

Result<Item> Call::target(std::string_view name) const {
  const Json& target = (*this)[name];
  return item(parse_enum<Kind>(kind_names, text_member(target, "kind")).value(),
              text_member(target, "id"));
}

Result<Version> Call::version_of(const Item& item) const {
  std::optional<Version> version = store().versions.find(item.id, text("versionId"));
  if (!version) return not_found("Version");
  return std::move(*version);
}

Task<Result<Json>> perform(const Call& call) {
  Result<Json> result;
  const std::optional<AuditTarget> subject =
      call.tool.changes_definitions() ? std::optional(subject_of(call)) : std::nullopt;
  if (call.tool.run_async) result = co_await call.tool.run_async(call);
  if (result) {
    const bool writes = call.tool.effect != Tool::Effect::reads;
    Transaction transaction = call.store().begin(writes ? Intent::writing : Intent::reading);
    if (call.tool.run) result = call.tool.run(call);
    if (result && writes) audit(call, *result, subject);
    if (result) transaction.commit();
  }
  if (result && call.tool.changes_definitions() && !call.tool.is_quiet) {
    call.store().after_commit([&events = call.server.runs().events()] {
      events.publish(Events::every_project, {{"type", "change"}});
    });
  }
  co_return result;
}

Field format_argument() { return optional("format", shape::choice({"text", "json"})).hidden(); }

Field project_argument() { return optional("projectId", shape::text()); }

Field page_argument() {
  return optional("page", shape::integer().between(1, 1'000'000)).defaults_to(1);
}

Field kind_argument() { return required("kind", shape::choice_of(kind_names)); }

Field target_argument(std::string name) {
  Field kind = kind_argument();
  std::erase(kind.shape.choices, name_of(Kind::middleware));
  return required(std::move(name), shape::object({kind, required("id", shape::text()),
                                                  project_argument().hidden()}));
}

Field environment_argument() {
  return optional("env", shape::choice_of(environment_names)).defaults_to("development");
}

Json page_result(PageRequest page, Json rows) {
  const bool has_next = rows.size() > limits::page_rows;
  if (has_next) rows.erase(limits::page_rows);
  return {{"items", std::move(rows)}, {"page", page.number}, {"hasNext", has_next}};
}

Json page_of(PageRequest page, const Json& all) {
  Json rows = Json::array();
  const auto end = std::min(page.offset() + page.limit(), static_cast<std::int64_t>(all.size()));
  for (std::int64_t i = page.offset(); i < end; ++i) rows.push_back(all[i]);
  return page_result(page, std::move(rows));
}

std::string slug_of(std::string_view name) {
  std::string slug;
  for (const char c : search_form(name)) {
    if (is_alphanumeric(c) || static_cast<unsigned char>(c) >= 0x80)
      slug += c;
    else if (!slug.empty() && slug.back() != '-')
      slug += '-';
  }
  if (slug.ends_with('-')) slug.pop_back();
  return slug;
}

Json saved(const Json& id, const Warnings& warnings) {
  Json result = {{"id", id}};
  if (!warnings.empty()) result["warnings"] = warnings;
  return result;
}

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

Failure not_found(std::string_view what) {
  return fail(ErrorCode::not_found, "{} not found", what);
}

}  // namespace easel
