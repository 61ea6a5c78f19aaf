#include <libpq-fe.h>
#include <openssl/x509.h>

#include "base/limits.h"
#include "base/text.h"
#include "connectors/postgres/pg_connection.h"
#include "connectors/postgres/pg_dialect.h"
#include "connectors/variant.h"

namespace easel {
namespace {

// The keywords whose values are files. Left out, libpq would look in the server user's home.
constexpr std::array<const char*, 5> file_keywords = {"passfile", "sslcert", "sslkey", "sslcrl",
                                                      "sslrootcert"};

Result<PgOptions> parse_url(const std::string& url) {
  const std::unique_ptr<PQconninfoOption, decltype(&PQconninfoFree)> parsed(
      PQconninfoParse(url.c_str(), nullptr), PQconninfoFree);
  // libpq's own message would quote the password.
  if (!parsed)
    return invalid(
        "url: is not a PostgreSQL URL such as postgresql://user:password@host:5432/database");
  PgOptions options;
  for (const PQconninfoOption* option = parsed.get(); option->keyword != nullptr; ++option) {
    if (option->val != nullptr && *option->val != '\0') options[option->keyword] = option->val;
  }
  return options;
}

Result<PgOptions> given_options(const Json& settings) {
  if (uses_url(settings)) return parse_url(std::string(trim(text_member(settings, "url"))));
  return PgOptions{{"host", text_member(settings, "host")},
                   {"port", std::to_string(number_setting(settings, "port", 0))},
                   {"dbname", text_member(settings, "database")},
                   {"user", text_member(settings, "username")},
                   {"password", text_member(settings, "password")},
                   {"sslmode", flag_member(settings, "useSSL") ? "verify-full" : "disable"}};
}

bool names_a_path(const Json& settings) {
  PgOptions options = given_options(settings).value_or(PgOptions());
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
  if (!TRY(given_options(settings)).contains("user")) return invalid("url: needs a user name");
  return {};
}

std::unique_ptr<Connector> make(EventLoop& loop, const Json& settings) {
  PgOptions options = given_options(settings).value();
  if (options["sslmode"].starts_with("verify"))
    options.emplace("sslrootcert", X509_get_default_cert_file());
  for (const char* keyword : file_keywords) options.emplace(keyword, "/dev/null/none");
  options.emplace("connect_timeout", std::to_string(limits::connect_wait_max.count()));
  options.emplace("application_name", "easel");
  options["client_encoding"] = "UTF8";
  options["gssencmode"] = "disable";
  return std::make_unique<SqlDatabase>(loop, postgres_dialect(), settings, [&loop, options] {
    return connect_to_postgres(loop, options);
  });
}

}  // namespace

Variant postgres_variant() {
  std::vector<Field> settings = {
      source_setting(),
      optional("url", shape::text()),
      optional("host", shape::text()),
      port_setting(5432),
      optional("database", shape::text()),
      optional("username", shape::text()),
      optional("password", shape::text()),
      optional("useSSL", shape::boolean(), "Also checks the certificate.").defaults_to(false),
      optional("dbType", shape::choice({"PostgreSQL"})).hidden()};
  std::ranges::move(database_settings(), std::back_inserter(settings));
  return {.group = Group::database,
          .name = "PostgreSQL",
          .settings = std::move(settings),
          .make = make,
          .check = check,
          .names_a_path = names_a_path};
}

}  // namespace easel
