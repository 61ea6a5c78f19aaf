#include "supervisor/definitions/integration_settings.h"

#include <re2/re2.h>

#include "base/net/mask.h"
#include "base/net/url.h"
#include "base/text.h"
#include "model/schema/check.h"

namespace easel {
namespace {

constexpr std::string_view reference_prefix = "cfg:";

// The secret parts of one setting, each as a view into `text`.
std::vector<std::string_view> secret_parts(std::string_view name, std::string_view text) {
  if (text.empty() || text.starts_with(reference_prefix)) return {};
  if (name == "password" || name == "pass" || name == "token" || name == "creds") return {text};
  if (name != "url" && name != "servers") return {};

  // These match a password after a user's name, a NATS token that stands alone, and libpq's
  // `password` keyword.
  static const RE2 in_url(R"(://[^:/@]*:(.+)@)");
  static const RE2 in_server(R"((?:^|,|://)(?:[^:/@,]*:)?([^/@,]+)@)");
  static const RE2 as_keyword(R"(password\s*=\s*('[^']*'|[^\s&]+))");
  std::vector<std::string_view> parts;
  for (const RE2* pattern : {name == "url" ? &in_url : &in_server, &as_keyword}) {
    re2::StringPiece rest(text.data(), text.size());
    for (re2::StringPiece part; RE2::FindAndConsume(&rest, *pattern, &part);)
      parts.emplace_back(part.data(), part.size());
  }
  return parts;
}

}  // namespace

std::string referenced_key(const Json& value) {
  const std::string text = value.is_string() ? value.get<std::string>() : "";
  return text.starts_with(reference_prefix)
             ? std::string(trim(text.substr(reference_prefix.size())))
             : "";
}

Result<> check_settings(const Variant& variant, const Json& settings, std::string_view field) {
  for (const Problem& problem : check(schema::object(variant.settings), settings)) {
    const bool is_reference = !referenced_key(member(settings, problem.field)).empty() &&
                              std::ranges::count(variant.settings, problem.field, &Field::name) > 0;
    if (!is_reference)
      return invalid_field(fmt::format("{}.{}", field, problem.field), "{}", problem.reason);
  }
  if (!referenced_key(member(settings, "path")).empty())
    return invalid_field(fmt::format("{}.path", field),
                         "a file's path cannot come from app config");
  if (variant.check == nullptr || !referenced_key(member(settings, "url")).empty()) return {};
  Json known = settings;
  for (Json& value : known) {
    if (!referenced_key(value).empty()) value = "1";  // fits every setting but a URL
  }
  if (const Result<> checked = variant.check(known); !checked)
    return inside_field(field, checked.error());
  return {};
}

bool names_a_path(const Variant& variant, const Json& settings) {
  return variant.names_a_path != nullptr && settings.is_object() && variant.names_a_path(settings);
}

std::vector<std::string> secrets_in(const Json& settings) {
  std::vector<std::string> secrets;
  for (const auto& [name, value] : settings.items()) {
    for (const std::string_view part : secret_parts(name, text_member(settings, name))) {
      secrets.emplace_back(part);
      secrets.push_back(percent_decode(part));
    }
  }
  return secrets;
}

Json masked_settings(Json settings) {
  for (const auto& [name, value] : settings.items()) {
    const std::string& text = text_member(settings, name);
    std::vector<bool> is_hidden(text.size());
    const std::vector<std::string_view> parts = secret_parts(name, text);
    for (const std::string_view part : parts)
      std::fill_n(is_hidden.begin() + (part.data() - text.data()), part.size(), true);
    std::string shown;
    for (std::size_t i = 0; i < text.size(); ++i) {
      if (!is_hidden[i]) shown += text[i];
      if (is_hidden[i] && (i == 0 || !is_hidden[i - 1])) shown += masked;
    }
    if (!parts.empty()) value = shown;
  }
  return settings;
}

Json with_secrets_kept(Json given, const Json& stored) {
  const Json shown = masked_settings(stored);
  for (const auto& [name, value] : given.items()) {
    if (value.is_string() && value == member(shown, name)) value = member(stored, name);
  }
  return given;
}

}  // namespace easel
