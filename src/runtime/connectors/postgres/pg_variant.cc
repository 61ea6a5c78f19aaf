
#include "base/limits.h"
#include "base/net/trust.h"
#include "base/net/url.h"
#include "base/text.h"
#include "runtime/connectors/postgres/pg_connection.h"
#include "runtime/connectors/postgres/pg_dialect.h"
#include "runtime/connectors/variant.h"

namespace easel {
namespace {

// The keywords whose values are files. Left out, libpq would look in the server user's home.
constexpr std::array<const char*, 5> file_keywords = {"passfile", "sslcert", "sslkey", "sslcrl",
                                                      "sslrootcert"};

bool is_libpq_keyword(const std::string& name) {
  return parse_pg_url(name + "=x") || name == "ssl";  // which only a URL may have
}

// Hosting services hand out URLs with Prisma's parameters, which libpq would refuse. This moves
// them from the URL to the options. Easel's own settings size its pool.
Result<std::string> without_prisma_parameters(std::string_view url, PgOptions& options) {
  // A password may hold a question mark.
  const std::size_t credentials_end = url.substr(0, url.find('/', url.find("://") + 3)).find('@');
  const std::size_t query_start = url.find('?', credentials_end + 1);
  if (!url.contains("://") || query_start == std::string_view::npos) return std::string(url);

  std::vector<std::string> kept;
  for (const std::string_view parameter : split(url.substr(query_start + 1), '&')) {
    for (const auto& [name, value] : parse_query(parameter)) {
      if (name == "schema") {
        options.schema = value;
      } else if (name == "pgbouncer") {
        options.has_pooler = value == "true";
      } else if (is_word(name, "_") && is_libpq_keyword(name)) {
        kept.emplace_back(parameter);
      } else if (name != "connection_limit" && name != "pool_timeout") {
        return invalid_field("url", "PostgreSQL has no parameter \"{}\"", shorten(name, 40));
      }
    }
  }
  return fmt::format("{}?{}", url.substr(0, query_start), join(kept, "&"));
}

Result<PgOptions> parse_url(std::string_view url) {
  PgOptions options;
  const std::string plain_url = TRY(without_prisma_parameters(url, options));
  std::optional<PgKeywords> keywords = parse_pg_url(plain_url);
  if (!keywords)
    return invalid_field(
        "url", "is not a PostgreSQL URL such as postgresql://user:password@host:5432/database");
  options.keywords = std::move(*keywords);
  return options;
}

PgOptions separate_options(const Json& settings) {
  return {{{"host", text_member(settings, "host")},
           {"port", std::to_string(number_setting(settings, "port", 0))},
           {"dbname", text_member(settings, "database")},
           {"user", text_member(settings, "username")},
           {"password", text_member(settings, "password")},
           {"sslmode", "disable"}}};
}

Result<PgOptions> given_options(const Json& settings) {
  PgOptions options = uses_url(settings) ? TRY(parse_url(trim(text_member(settings, "url"))))
                                         : separate_options(settings);
  // `useSSL` replaces a mode that would go on without TLS if the server has none.
  std::string& mode = options.keywords["sslmode"];
  if (flag_member(settings, "useSSL") && mode != "require" && mode != "verify-ca")
    mode = "verify-full";
  if (mode.empty()) mode = "prefer";
  return options;
}

bool names_a_path(const Json& settings) {
  PgKeywords options = given_options(settings).value_or(PgOptions()).keywords;
  if (options.empty()) return false;
  // Without a host, libpq takes its default socket.
  const auto is_socket = [](std::string_view host) {
    return host.empty() || host.starts_with('/') || host.starts_with('@');
  };
  return std::ranges::any_of(split(options["host"], ','), is_socket) ||
         options.contains("service") || options.contains("sslcrldir") ||
         std::ranges::any_of(file_keywords,
                             [&](const char* keyword) { return options.contains(keyword); });
}

Result<> check(const Json& settings) {
  TRY(check_source(settings, {"host", "database", "username"}));
  // Without one, libpq takes the name of the server's own user.
  if (!TRY(given_options(settings)).keywords.contains("user"))
    return invalid_field("url", "needs a user name");
  return {};
}

std::unique_ptr<Connector> make(EventLoop& loop, const Json& settings) {
  PgOptions options = given_options(settings).value();
  PgKeywords& keywords = options.keywords;
  if (keywords["sslmode"].starts_with("verify"))
    keywords.emplace("sslrootcert", trusted_certificates_file());
  for (const char* keyword : file_keywords) keywords.emplace(keyword, "/dev/null/none");
  keywords.emplace("connect_timeout", std::to_string(limits::connect_wait_max.count()));
  keywords.emplace("application_name", "easel");
  keywords["client_encoding"] = "UTF8";
  keywords["gssencmode"] = "disable";
  return std::make_unique<SqlDatabase>(loop, postgres_dialect(), settings, [&loop, options] {
    return connect_to_postgres(loop, options);
  });
}

}  // namespace

Variant postgres_variant() {
  std::vector<Field> settings = {
      source_setting(),
      optional("url", schema::text()),
      optional("host", schema::text()),
      port_setting(5432),
      optional("database", schema::text()),
      optional("username", schema::text()),
      optional("password", schema::text()),
      optional("useSSL", schema::boolean(), "Also checks the certificate.").defaults_to(false),
      optional("dbType", schema::choice({"PostgreSQL"})).hidden()};
  std::ranges::move(database_settings(), std::back_inserter(settings));
  return {.group = Group::database,
          .name = "PostgreSQL",
          .settings = std::move(settings),
          .make = make,
          .check = check,
          .names_a_path = names_a_path,
          .unread = unread_by_source};
}

}  // namespace easel
