#include "supervisor/tools/transfer/secrets.h"

#include <set>

#include <re2/re2.h>

#include "base/limits.h"
#include "base/net/mask.h"
#include "base/text.h"

namespace easel {
namespace {

bool looks_secret(re2::StringPiece line) {
  static const RE2 known_form(
      R"(-----BEGIN [A-Z ]*PRIVATE KEY|\bAKIA[0-9A-Z]{16}|\b[sr]k[-_][\w-]{16,}|\bgh[pousr]_\w{20,}|\bgithub_pat_\w{20,}|)"
      R"(\bxox[abprs]-[\w-]{10,}|\bAIza[\w-]{30,}|\beyJ[\w-]{8,}\.[\w-]{8,}\.|\b\d{8,10}:[\w-]{35}|)"
      R"(\b(Bearer|Basic) [\w.~+/=-]{16,}|://[^\s/:@"']*:[^\s/@*$"'{]+@)");
  static const RE2 named_value(
      R"((?i)(password|passwd|secret|api[_-]?key|token)\\?["']?\s*[:=]\s*\\?["'`]([^\s"'`\\*]{8,})\\?["'`])");
  std::string value;
  return RE2::PartialMatch(line, known_form) ||
         (RE2::PartialMatch(line, named_value, nullptr, &value) && !value.starts_with("cfg:") &&
          !value.starts_with("js:") && !value.starts_with("param:") && !value.contains('{'));
}

// What is wrong with the line, or null.
const char* concern_with(std::string_view text, const std::string& path,
                         const std::set<std::string>& ids) {
  static const RE2 uuid("([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})");
  re2::StringPiece line(text.data(), text.size());
  if (looks_secret(line))
    return "this looks like a secret. Keep it in app config, and read it with getConfig.";
  if (text.contains(masked) && !path.starts_with("integrations/"))
    return "stars stand in place of a secret here. Read it with getConfig instead.";
  for (std::string id; RE2::FindAndConsume(&line, uuid, &id);) {
    if (ids.contains(id)) return "this is an id that only this server knows. Use the name.";
  }
  return nullptr;
}

void note_gaps(Json& list, const char* kind, const std::string& name, const EnvValues& values,
               bool (*is_missing)(const Json&)) {
  std::vector<std::string> environments;
  if (!values.syncs_development && is_missing(values.development))
    environments.emplace_back(name_of(Environment::development));
  if (is_missing(values.production)) environments.emplace_back(name_of(Environment::production));
  if (!environments.empty())
    list.push_back({{"kind", kind}, {"name", name}, {"environments", environments}});
}

}  // namespace

std::vector<std::string> export_warnings(const ProjectFiles& files,
                                         const std::vector<Resource>& resources) {
  std::set<std::string> ids;
  for (const Resource& resource : resources) ids.insert(plain_text(resource.id));
  std::vector<std::string> warnings;
  for (const auto& [path, text] : files) {
    int number = 0;
    for (const std::string_view line : split(text, '\n')) {
      ++number;
      const char* concern = concern_with(line, path, ids);
      if (concern != nullptr && warnings.size() < limits::export_warnings_max)
        warnings.push_back(fmt::format("{} line {}: {}", path, number, concern));
    }
  }
  return warnings;
}

bool lacks_a_password(const Json& settings) { return to_text(settings).contains(masked); }

Json secrets_to_fill(Store& store, const std::string& project_id) {
  Json list = Json::array();
  for (const ConfigEntry& entry : store.app_config.of_project(project_id)) {
    if (entry.is_secret)
      note_gaps(list, "app_config", entry.key, entry.values,
                [](const Json& value) { return value.is_null(); });
  }
  for (const IntegrationRecord& integration : store.integrations.of_project(project_id))
    note_gaps(list, "integration", integration.name, integration.settings, lacks_a_password);
  return list;
}

}  // namespace easel
