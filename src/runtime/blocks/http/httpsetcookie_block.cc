#include "runtime/engine/block_type.h"
#include "runtime/engine/conversions.h"
#include "runtime/engine/run.h"

namespace easel {
namespace {

struct Config {
  Expr name;
  Expr value;
  Expr expiry;
  Expr domain;
  Expr path;
  bool http_only = false;
  bool secure = false;
  std::string same_site;
};

Result<std::optional<Timestamp>> read_expiry(const Step& step, const Value& expiry) {
  if (expiry.is_nullish() || is_blank_text(expiry)) return std::nullopt;
  if (const auto time = TRY(step.realm().to_time(expiry))) return time;
  return fail("expiry must be an ISO date such as 2030-05-01T08:00:00Z, got {}",
              TRY(step.excerpt(expiry)));
}

Task<Result<Next>> execute(const Step& step, const Config& config) {
  Cookie cookie{
      .http_only = config.http_only, .secure = config.secure, .same_site = config.same_site};
  cookie.name = CO_TRY(co_await step.text(config.name));
  cookie.value = CO_TRY(co_await step.text(config.value));
  const Value expiry = CO_TRY(co_await step.value(config.expiry));
  cookie.expires = CO_TRY(read_expiry(step, expiry));
  cookie.domain = CO_TRY(co_await step.text(config.domain));
  cookie.path = CO_TRY(co_await step.text(config.path));
  CO_TRY(step.run.exchange().set_cookie(cookie));
  co_return Next::source(step.input);
}

}  // namespace

BlockType httpsetcookie_block() {
  return define_block<Config>(
      {.type = "httpsetcookie",
       .name = "Set Cookie",
       .summary = "Sets a cookie on the reply.",
       .output = "its input",
       .infer = infer::same_input,
       .example =
           R"json({"name": "token", "value": "js: return input.token", "httpOnly": true, "expiry": "js: return new Date(Date.now() + 86400000)"})json",
       .placement = Placement::requests},
      {{&Config::name, required("name", schema::text().at_least(1).or_js())},
       {&Config::value, required("value", schema::scalar().or_js())},
       {&Config::expiry,
        optional("expiry", schema::text().or_js(),
                 "An ISO date. If blank, the cookie lasts until the browser closes.")},
       {&Config::domain, optional("domain", schema::text().or_js())},
       {&Config::path, optional("path", schema::text().or_js()).defaults_to("/")},
       {&Config::http_only, optional("httpOnly", schema::boolean())},
       {&Config::secure, optional("secure", schema::boolean())},
       {&Config::same_site,
        optional("samesite", schema::choice({"", "Lax", "Strict", "None"})).defaults_to("Strict")}},
      execute);
}

}  // namespace easel
