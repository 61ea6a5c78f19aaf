#include "supervisor/settings/config.h"

#include <set>
#include <sstream>

#include "base/charset.h"
#include "base/net/trust.h"
#include "base/net/url.h"
#include "base/process.h"
#include "base/text.h"
#include "base/toml.h"
#include "model/schema/check.h"

namespace easel {
namespace {

Field table(std::string name, std::vector<Field> keys) {
  return optional(std::move(name), schema::object(std::move(keys)));
}

std::optional<std::string> check_host_name(const Json& name) {
  if (is_word(plain_text(name), "-_.")) return std::nullopt;
  return "must be a host name alone, with no scheme or port";
}

std::optional<std::string> check_range(const Json& range) {
  if (AddressRange::parse(plain_text(range))) return std::nullopt;
  return fmt::format("{} is not an address or a range, such as 127.0.0.1/32", to_text(range));
}

std::optional<std::string> check_public_url(const Json& url) {
  const std::string text = plain_text(url);
  const std::string_view host = split_once(text, '/').second;
  const bool has_scheme = text.starts_with("http://") || text.starts_with("https://");
  if (has_scheme && is_word(host.substr(1), "-_.:[]/~%")) return std::nullopt;
  return "must be a URL such as https://api.example.com";
}

// The message leaves the URL out, since it may hold a password.
std::optional<std::string> check_proxy(const Json& url) {
  const std::string scheme = parse_server_url(plain_text(url)).value_or(ServerUrl()).scheme;
  if (scheme == "http" || scheme == "https" || scheme.starts_with("socks5")) return std::nullopt;
  return "must be a URL such as http://proxy.example.com:3128";
}

std::optional<std::string> check_encoding(const Json& name) {
  const Result<std::string> decoded = decode_text("", plain_text(name), BadBytes::refuse);
  return decoded ? std::nullopt : std::optional(decoded.error().message);
}

std::optional<std::string> check_label(const Json& label) {
  if (is_word(plain_text(label), "-_")) return std::nullopt;
  return "must be made of letters, digits, - and _";
}

Field cluster_table() {
  const Schema text = schema::text().at_least(1);
  return table(
      "cluster",
      {optional("postgres", text), optional("nats", text),
       optional("name", schema::text().between(1, 255)),
       optional("labels", schema::list(node_label_schema()).at_most(limits::node_labels_max)),
       optional("runs_max", schema::integer().between(1, limits::durable_runs_max)),
       optional("drain_seconds", schema::integer().between(0, limits::drain_seconds_max)),
       optional("replicas", schema::integer().between(1, 5))});
}

Schema config_schema() {
  const Schema text = schema::text().at_least(1);
  const Schema action =
      schema::object({optional("label", schema::text()),
                      required("command", schema::list(schema::text()).at_least(1))});
  return schema::object({
      table("telegram", {optional("token", schema::text()), optional("chat_id", schema::integer()),
                         optional("allowed_users", schema::list(schema::integer())),
                         optional("api_url", text)}),
      table("agents",
            {optional("claude", text), optional("codex", text), optional("workroot", text)}),
      table("files", {optional("write_root", text),
                      optional("encodings", schema::list(schema::text().where(check_encoding)))}),
      table("http",
            {optional("ca_file", text), optional("proxy", schema::text().where(check_proxy)),
             optional("no_proxy", schema::list(text)), optional("http2", schema::list(text))}),
      table("fetch", {optional("allow", schema::list(schema::text().where(check_range)))}),
      table("kb", {optional("folders", schema::list(text))}),
      optional("actions", schema::map(schema::text(), action)),
      cluster_table(),
      table("server",
            {optional("listen", schema::text()), optional("admin", schema::text()),
             optional("public_url", schema::text().where(check_public_url)),
             optional("workers", schema::integer().between(1, limits::workers_max)),
             optional("admin_hosts", schema::list(schema::text().where(check_host_name))),
             optional("trusted_proxies", schema::list(schema::text().where(check_range)))}),
      table("tls", {optional("certificate", text), optional("key", text),
                    optional("ports", schema::list(schema::choice({"routes", "admin"})))}),
      table("limits", {optional("script_cpu_ms", schema::integer().between(10, 3'600'000)),
                       optional("worker_memory_mb", schema::integer().between(32, 1'048'576)),
                       optional("body_mb", schema::integer().between(1, 256)),
                       optional("journal_mb", schema::integer().between(1, 400)),
                       optional("history_mb", schema::integer().between(1, 1'000'000'000)),
                       optional("history_days", schema::integer().between(1, 36'500))}),
      table("log", {optional("level", schema::choice_of(log::level_names).ignoring_case()),
                    optional("format", schema::choice_of(log::format_names).ignoring_case())}),
  });
}

// A list may be JSON, or its items with commas between them.
Json read_variable(const Field& key, const std::string& text) {
  Json value = text;
  coerce(key.schema, value);
  if (key.schema.kind != Schema::Kind::list || value.is_array()) return value;
  Json list = Json::array();
  for (const std::string_view item : split(text, ',')) list.push_back(trim(item));
  coerce(key.schema, list);
  return list;
}

Result<> apply_environment(const Schema& schema, Json& settings) {
  for (const Field& table : schema.fields) {
    for (const Field& key : table.schema.fields) {
      const std::string name = to_upper(fmt::format("EASEL_{}_{}", table.name, key.name));
      const auto text = environment_variable(name);
      if (!text) continue;
      const Json& value = settings[table.name][key.name] = read_variable(key, *text);
      if (const auto problems = check(key.schema, value); !problems.empty())
        return invalid("{}: {}", name, problems.front().text());
    }
  }
  return {};
}

template <class T>
void assign(const Json& table, std::string_view key, T& into) {
  if (const Json& value = member(table, key); !value.is_null()) value.get_to(into);
}

HostSettings read_machine(const Json& settings, const Path& data_folder) {
  HostSettings host{.home = home_folder(),
                    .workroot = "~",
                    .write_root = "~",
                    .data_folder = data_folder,
                    .environment = all_environment_variables()};
  std::erase_if(host.environment,
                [](const auto& variable) { return variable.first.starts_with("EASEL_"); });
  const Json& agents = member(settings, "agents");
  assign(agents, "claude", host.claude);
  assign(agents, "codex", host.codex);
  if (std::filesystem::is_directory(host.locate("work", host.home))) host.workroot = "work";
  assign(agents, "workroot", host.workroot);
  assign(member(settings, "files"), "write_root", host.write_root);
  assign(member(settings, "files"), "encodings", host.encodings);
  assign(member(settings, "fetch"), "allow", host.fetch_allow);
  assign(member(settings, "kb"), "folders", host.kb_folders);

  const auto locate = [&](std::string& path) { path = host.locate(path, host.home); };
  const auto locate_program = [&](std::string& program) {
    if (program.contains('/')) locate(program);
  };
  locate_program(host.claude);
  locate_program(host.codex);
  locate(host.workroot);
  locate(host.write_root);
  std::ranges::for_each(host.kb_folders, locate);
  for (const auto& [id, declared] : member(settings, "actions").items()) {
    RegisteredAction& action = host.actions[id] = {declared.value("label", id)};
    assign(declared, "command", action.command);
  }
  return host;
}

Result<TelegramSettings> read_telegram(const Json& table) {
  TelegramSettings telegram{std::string(trim(text_member(table, "token"))),
                            integer_member(table, "chat_id")};
  // A private chat has the id of its user. A group's is negative.
  if (telegram.chat_id > 0) telegram.allowed_users = {telegram.chat_id};
  if (!member(table, "allowed_users").empty())
    assign(table, "allowed_users", telegram.allowed_users);
  assign(table, "api_url", telegram.api_url);
  while (telegram.api_url.ends_with('/')) telegram.api_url.pop_back();
  if (!telegram.token.empty() && telegram.chat_id == 0)
    return invalid("telegram.chat_id: is required where there is a token");
  return telegram;
}

// A relative path starts at the data folder.
Result<> read_tls(const Json& table, Config& config) {
  if (table.empty()) return {};
  for (const char* key : {"certificate", "key"}) {
    if (!table.contains(key)) return invalid("tls.{}: is required where TLS is set up", key);
  }
  const HostSettings& host = config.host;
  const TlsFiles files{host.locate(text_member(table, "certificate"), host.data_folder),
                       host.locate(text_member(table, "key"), host.data_folder)};
  std::set<std::string> ports = {"routes", "admin"};
  assign(table, "ports", ports);
  if (ports.contains("routes")) config.routes_tls = files;
  if (ports.contains("admin")) config.admin_tls = files;
  return {};
}

Result<HttpSettings> read_http(const Json& table, const HostSettings& host) {
  HttpSettings http;
  assign(table, "proxy", http.proxy);
  assign(table, "no_proxy", http.no_proxy);
  assign(table, "http2", http.http2);
  if (!table.contains("ca_file")) return http;
  http.ca_file = host.locate(text_member(table, "ca_file"), host.data_folder);
  if (const Result<> checked = check_certificates_file(http.ca_file); !checked)
    return invalid("http.ca_file: {}", checked.error().message);
  return http;
}

Result<ClusterSettings> read_cluster(const Json& table) {
  ClusterSettings cluster{std::string(trim(text_member(table, "postgres"))),
                          std::string(trim(text_member(table, "nats"))), host_name()};
  if (cluster.postgres.empty() != cluster.nats.empty()) {
    return invalid("cluster.{}: is required, since a cluster needs both PostgreSQL and NATS",
                   cluster.nats.empty() ? "nats" : "postgres");
  }
  assign(table, "name", cluster.name);
  std::set<std::string> labels;
  for (const Json& label : member(table, "labels")) labels.insert(to_lower(plain_text(label)));
  cluster.labels.assign(labels.begin(), labels.end());
  assign(table, "runs_max", cluster.runs_max);
  assign(table, "replicas", cluster.replicas);
  cluster.drain_time =
      std::chrono::seconds(integer_member(table, "drain_seconds", cluster.drain_time.count()));
  return cluster;
}

log::Settings read_log(const Json& table) {
  return {log::parse_level(text_member(table, "level")).value_or(log::Level::info),
          parse_enum<log::Format>(log::format_names, text_member(table, "format"))
              .value_or(log::Format::text)};
}

}  // namespace

Schema node_label_schema() {
  return schema::text().between(1, limits::node_label_chars_max).where(check_label);
}

PortSettings Config::routes_port() const {
  return {limits.body_bytes(), limits.held_bytes(), trusted_proxies, routes_tls, host.data_folder};
}

PortSettings Config::admin_port() const {
  // Development routes come in through this port too.
  return {std::max(limits::admin_body_bytes_max, limits.body_bytes()), limits.held_bytes(),
          trusted_proxies, admin_tls, host.data_folder};
}

Result<Config> load_config(const Path& file) {
  const Schema schema = config_schema();
  Json settings = TRY(read_toml(file));
  coerce(schema, settings);
  if (const auto problems = check(schema, settings); !problems.empty())
    return invalid("{}: {}", file.string(), problems.front().text());
  TRY(apply_environment(schema, settings));

  Config config;
  const Json& server = member(settings, "server");
  assign(server, "listen", config.listen);
  assign(server, "admin", config.admin);
  assign(server, "public_url", config.public_url);
  while (config.public_url.ends_with('/')) config.public_url.pop_back();
  assign(server, "workers", config.workers);
  assign(server, "admin_hosts", config.admin_hosts);
  assign(server, "trusted_proxies", config.trusted_proxies);
  const Json& limits = member(settings, "limits");
  assign(limits, "script_cpu_ms", config.limits.script_cpu_ms);
  assign(limits, "worker_memory_mb", config.limits.worker_memory_mb);
  assign(limits, "body_mb", config.limits.body_mb);
  assign(limits, "journal_mb", config.limits.journal_mb);
  assign(limits, "history_mb", config.limits.history_mb);
  assign(limits, "history_days", config.limits.history_days);
  config.host = read_machine(settings, file.parent_path());
  config.host.http = TRY(read_http(member(settings, "http"), config.host));
  config.telegram = TRY(read_telegram(member(settings, "telegram")));
  config.cluster = TRY(read_cluster(member(settings, "cluster")));
  config.log = read_log(member(settings, "log"));
  TRY(read_tls(member(settings, "tls"), config));
  return config;
}

}  // namespace easel
