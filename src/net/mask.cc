#include "net/mask.h"

#include "base/crypto.h"
#include "base/limits.h"
#include "base/text.h"
#include "net/url.h"

namespace easel {
namespace {

// Encoders differ in which marks they leave alone.
std::string percent_encode_except(std::string_view text, std::string_view kept) {
  std::string encoded;
  for (const char c : text)
    encoded += kept.contains(c) ? std::string(1, c) : percent_encode({&c, 1});
  return encoded;
}

std::string with_lower_case_escapes(std::string text) {
  for (std::size_t at = 0; (at = text.find('%', at)) != std::string::npos; ++at)
    text.replace(at, 3, to_lower(text.substr(at, 3)));
  return text;
}

// The characters of base64 that depend on the secret alone, when `offset` bytes come before it.
std::string inside_base64(const std::string& secret, std::size_t offset) {
  const std::size_t first = ((offset * 8) + 5) / 6;
  const std::size_t end = (offset + secret.size()) * 8 / 6;
  return to_base64(std::string(offset, '\0') + secret).substr(first, end - first);
}

}  // namespace

void Mask::add(const std::string& secret) {
  if (secret.size() < limits::secret_bytes_min) return;
  const std::string quoted = to_text(secret);
  forms_.insert({secret, quoted.substr(1, quoted.size() - 2)});
  for (const char* kept : {"", "*", "!'()*", "!'()*$&+,", "!'()*#$&+,/:;=?@"}) {
    const std::string encoded = percent_encode_except(secret, kept);
    forms_.insert({encoded, with_lower_case_escapes(encoded),
                   replace_all(replace_all(encoded, "%20", "+"), "~", "%7E")});
  }
  for (const std::string& encoded : {to_base64(secret), inside_base64(secret, 0),
                                     inside_base64(secret, 1), inside_base64(secret, 2)}) {
    forms_.insert(
        {encoded, percent_encode(encoded), replace_all(replace_all(encoded, "+", "-"), "/", "_")});
  }
}

std::string Mask::apply(std::string_view text) const {
  // All matches are found first, so that hiding one cannot leave a part of another in view.
  std::vector<std::pair<std::size_t, std::size_t>> spans;
  for (const std::string& form : forms_) {
    for (std::size_t at = 0; (at = text.find(form, at)) != std::string_view::npos; ++at)
      spans.emplace_back(at, at + form.size());
  }
  std::ranges::sort(spans);
  std::string result;
  std::size_t copied = 0;
  for (const auto& [start, end] : spans) {
    if (start >= copied) result.append(text.substr(copied, start - copied)).append(masked);
    copied = std::max(copied, end);
  }
  return result.append(text.substr(copied));
}

Error Mask::apply(Error error) const {
  for (std::string* text : {&error.message, &error.cause, &error.stack}) *text = apply(*text);
  return error;
}

void Mask::apply_inside(Json& json) const {
  if (json.is_string()) json = apply(json.get_ref<const std::string&>());
  if (!json.is_structured()) return;
  for (Json& child : json) apply_inside(child);
}

}  // namespace easel
