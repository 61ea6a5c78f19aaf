#include "runtime/connectors/variant.h"

#include "base/text.h"

namespace easel {

Field source_setting() {
  return optional("source", schema::choice({"url", "credentials"}),
                  "Which of the other settings count.");
}

Field port_setting(int fallback) {
  return optional("port", schema::integer().between(1, 65535).or_numeric_text())
      .defaults_to(fallback);
}

Field timeout_setting(std::string name) {
  return optional(std::move(name), schema::integer().between(1, 86'400'000).or_numeric_text())
      .defaults_to(30'000);
}

bool uses_url(const Json& settings) {
  const std::string& source = text_member(settings, "source");
  return source == "url" || (source.empty() && !text_member(settings, "url").empty());
}

std::vector<std::string> unread_by_source(const Json& settings) {
  if (!uses_url(settings)) return {"url"};
  return {"host", "port", "database", "username", "password"};
}

Result<> check_source(const Json& settings, std::initializer_list<const char*> credentials) {
  if (uses_url(settings))
    return trim(text_member(settings, "url")).empty() ? invalid_field("url", "is required")
                                                      : Result<>();
  for (const char* name : credentials) {
    if (trim(text_member(settings, name)).empty())
      return invalid_field(name, "is required, unless there is a url");
  }
  return {};
}

}  // namespace easel
