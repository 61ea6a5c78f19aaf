#include "supervisor/config.h"

#include <toml++/toml.h>

#include <sstream>

#include "base/process.h"
#include "base/text.h"
#include "shape/check.h"

namespace easel {
namespace {

Field table(std::string name, std::vector<Field> keys) {
  return optional(std::move(name), shape::object(std::move(keys)));
}

std::optional<std::string> check_host_name(const Json& name) {
  if (is_word(plain_text(name), "-_.")) return std::nullopt;
  return "must be a host name alone, with no scheme or port";
}

Shape config_shape() {
  return shape::object({
      table("server", {optional("listen", shape::text()), optional("admin", shape::text()),
                       optional("workers", shape::integer().between(1, limits::workers_max)),
                       optional("admin_hosts", shape::list(shape::text().where(check_host_name)))}),
      table("limits", {optional("script_cpu_ms", shape::integer().between(10, 3'600'000)),
                       optional("worker_memory_mb", shape::integer().between(32, 1'048'576)),
                       optional("body_mb", shape::integer().between(1, 256))}),
      table("log", {optional("level", shape::choice_of(log::level_names).ignoring_case())}),
  });
}

Result<Json> read_toml(const Path& file) {
  if (!std::filesystem::exists(file)) return Json::object();
  try {
    std::ostringstream json;
    json << toml::json_formatter(toml::parse(TRY(read_file(file))));
    return parse_json(json.str());
  } catch (const toml::parse_error& error) {
    return invalid("{}, line {}: {}", file.string(), error.source().begin.line,
                   error.description());
  }
}

// A list may be JSON, or its items with commas between them.
Json read_variable(const Field& key, const std::string& text) {
  Json value = text;
  coerce(key.shape, value);
  if (key.shape.kind != Shape::Kind::list || value.is_array()) return value;
  Json list = Json::array();
  for (const std::string_view item : split(text, ',')) list.push_back(trim(item));
  coerce(key.shape, list);
  return list;
}

Result<> apply_environment(const Shape& shape, Json& settings) {
  for (const Field& table : shape.fields) {
    for (const Field& key : table.shape.fields) {
      const std::string name = to_upper(fmt::format("EASEL_{}_{}", table.name, key.name));
      const auto text = environment_variable(name);
      if (!text) continue;
      const Json& value = settings[table.name][key.name] = read_variable(key, *text);
      if (const auto problems = check(key.shape, value); !problems.empty())
        return invalid("{}: {}", name, problems.front().text());
    }
  }
  return {};
}

template <class T>
void assign(const Json& table, std::string_view key, T& into) {
  if (const Json& value = member(table, key); !value.is_null()) value.get_to(into);
}

}  // namespace

Result<Config> load_config(const Path& file) {
  const Shape shape = config_shape();
  Json settings = TRY(read_toml(file));
  coerce(shape, settings);
  if (const auto problems = check(shape, settings); !problems.empty())
    return invalid("{}: {}", file.string(), problems.front().text());
  TRY(apply_environment(shape, settings));

  Config config;
  const Json& server = member(settings, "server");
  assign(server, "listen", config.listen);
  assign(server, "admin", config.admin);
  assign(server, "workers", config.workers);
  assign(server, "admin_hosts", config.admin_hosts);
  const Json& limits = member(settings, "limits");
  assign(limits, "script_cpu_ms", config.limits.script_cpu_ms);
  assign(limits, "worker_memory_mb", config.limits.worker_memory_mb);
  assign(limits, "body_mb", config.limits.body_mb);
  config.log_level =
      log::parse_level(text_member(member(settings, "log"), "level")).value_or(config.log_level);
  return config;
}

}  // namespace easel
