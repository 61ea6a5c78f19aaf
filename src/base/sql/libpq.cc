#include "base/sql/libpq.h"

#include <libpq-fe.h>

#include "base/text.h"

namespace easel {
namespace {

std::string on_one_line(std::string_view message) {
  return replace_all(replace_all(trim(message), "\n\t", " "), "\n", " ");
}

}  // namespace

void FreePgResult::operator()(PGresult* result) const { PQclear(result); }

std::optional<PgKeywords> parse_pg_url(const std::string& url) {
  const std::unique_ptr<PQconninfoOption, decltype(&PQconninfoFree)> parsed(
      PQconninfoParse(url.c_str(), nullptr), PQconninfoFree);
  if (!parsed) return std::nullopt;
  PgKeywords keywords;
  for (const PQconninfoOption* option = parsed.get(); option->keyword != nullptr; ++option) {
    if (option->val != nullptr && *option->val != '\0') keywords[option->keyword] = option->val;
  }
  return keywords;
}

Result<PgHandle> connect_to_pg(const PgKeywords& keywords) {
  std::vector<const char*> names;
  std::vector<const char*> values;
  for (const auto& [name, value] : keywords) {
    names.push_back(name.c_str());
    values.push_back(value.c_str());
  }
  names.push_back(nullptr);
  values.push_back(nullptr);
  PgHandle handle(PQconnectdbParams(names.data(), values.data(), 0), PQfinish);
  if (PQstatus(handle.get()) != CONNECTION_OK) return pg_failure(handle.get());
  PQsetNoticeReceiver(handle.get(), [](void*, const PGresult*) {}, nullptr);
  return handle;
}

Failure pg_failure(const PGconn* connection) {
  return fail("{}", on_one_line(PQerrorMessage(connection)));
}

std::string pg_error_field(const PGresult* result, char field) {
  const char* text = PQresultErrorField(result, field);
  return text == nullptr ? "" : on_one_line(text);
}

std::string pg_error_message(const PGresult* result) {
  const std::string message = pg_error_field(result, PG_DIAG_MESSAGE_PRIMARY);
  return message.empty() ? on_one_line(PQresultErrorMessage(result)) : message;
}

}  // namespace easel
