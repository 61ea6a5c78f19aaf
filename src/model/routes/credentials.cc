#include "model/routes/credentials.h"

#include <re2/re2.h>

#include "base/limits.h"
#include "base/net/mask.h"
#include "base/text.h"

namespace easel {
namespace {

// A cookie such as theme=dark is no credential, and to mask "dark" everywhere would spoil the rest.
constexpr std::size_t distinctive_part_bytes_min = 8;

class Credentials {
 public:
  void take_from(Json& value) {
    if (value.is_string()) value = taken_from_text(value.get_ref<const std::string&>());
    if (!value.is_structured()) return;
    for (const auto& [name, part] : value.items()) {
      if (is_credential_name(name)) {
        take(part);
      } else {
        take_from(part);
      }
    }
  }

  void hide_copies(Json& value) const {
    if (value.is_string()) value = mask_.apply_to_json(value.get_ref<const std::string&>());
    if (!value.is_structured()) return;
    for (Json& part : value) hide_copies(part);
  }

 private:
  void take(Json& value) {
    if (value.is_structured()) {
      for (Json& part : value) take(part);
    } else if (!value.is_boolean() && !is_blank(value)) {
      learn(plain_text(value));
      value = masked;
    }
  }

  // A script may take the token out of "Bearer <token>", or one cookie out of several.
  void learn(const std::string& secret) {
    ++count_;
    if (count_ > limits::credentials_traced_max) return;
    mask_.add(secret);
    static const RE2 inner_value(R"((?:^\w+ |=)([^ ;]+))", RE2::Latin1);
    re2::StringPiece rest(secret);
    for (std::string part; RE2::FindAndConsume(&rest, inner_value, &part);) {
      if (part.size() >= distinctive_part_bytes_min) mask_.add(part);
    }
  }

  std::string taken_from_text(const std::string& text) {
    // A string, and the string or number that follows it as a member's value.
    static const RE2 entry(
        R"re("((?:[^"\\]|\\.)*)"(?:\s*:\s*("(?:[^"\\]|\\.)*"?|-?\d[-+.\deE]*))?)re", RE2::Latin1);
    std::string result;
    std::size_t copied = 0;
    re2::StringPiece rest(text);
    for (re2::StringPiece name, value; RE2::FindAndConsume(&rest, entry, &name, &value);) {
      if (value.empty() || value == "\"\"" || !is_credential_name({name.data(), name.size()}))
        continue;
      const std::string_view token(value.data(), value.size());
      if (const Result<Json> parsed = parse_json(token)) learn(plain_text(*parsed));
      const auto start = static_cast<std::size_t>(token.data() - text.data());
      result.append(text, copied, start - copied);
      append_quoted(result, masked);
      copied = start + token.size();
    }
    return result.append(text, copied);
  }

  Mask mask_;
  std::size_t count_ = 0;
};

}  // namespace

bool is_credential_name(std::string_view name) {
  static const RE2 pattern(
      "(?i)pass(word|wd|phrase|code)|"
      "(secret|token|authorization|cookie|credentials?|(api|access|secret|private)[-_]?key|"
      "session[-_]?id|card[-_]?number)$|^(pass|pwd|pin|otp|jwt|cvv|cvc)$");
  return RE2::PartialMatch({name.data(), name.size()}, pattern);
}

void hide_credentials(std::span<Json* const> parts) {
  Credentials credentials;
  for (Json* part : parts) credentials.take_from(*part);
  for (Json* part : parts) credentials.hide_copies(*part);
}

}  // namespace easel
