#include "base/net/mask.h"

#include <re2/re2.h>

#include "base/crypto.h"
#include "base/limits.h"
#include "base/net/url.h"
#include "base/text.h"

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

std::string inside_json(const std::string& text) {
  const std::string quoted = to_text(text);
  return quoted.substr(1, quoted.size() - 2);
}

}  // namespace

void Mask::add(const std::string& secret) {
  if (secret.size() < limits::secret_bytes_min) return;
  // The secret is also escaped twice, because JSON text is itself often logged as a string.
  forms_.insert({secret, inside_json(secret), inside_json(inside_json(secret))});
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

std::vector<Mask::Span> Mask::find(std::string_view text) const {
  std::vector<Span> spans;
  for (const std::string& form : forms_) {
    const std::string opening = form.substr(0, limits::secret_bytes_min);
    for (std::size_t at = 0; (at = text.find(opening, at)) != std::string_view::npos; ++at) {
      const std::string_view rest = text.substr(at);
      const auto length =
          static_cast<std::size_t>(std::ranges::mismatch(form, rest).in1 - form.begin());
      if (length == form.size() || rest.substr(length).starts_with("…"))
        spans.emplace_back(at, at + length);
    }
  }
  std::ranges::sort(spans);
  return spans;
}

std::string Mask::apply(std::string_view text) const {
  std::string result;
  std::size_t copied = 0;
  // All matches are found first, so that hiding one cannot leave a part of another in view.
  for (const auto& [start, end] : find(text)) {
    if (start >= copied) result.append(text.substr(copied, start - copied)).append(masked);
    copied = std::max(copied, end);
  }
  return result.append(text.substr(copied));
}

std::string Mask::apply_to_json(std::string_view json) const {
  const std::vector<Span> spans = find(json);
  // Only an escape can spell a secret in a way that find() does not know.
  if (forms_.empty() || (spans.empty() && !json.contains('\\'))) return std::string(json);
  if (json.contains('\0') || !Json::accept(json)) return apply(json);
  static const RE2 scalar(R"re(("(?:[^"\\]|\\.)*"|-?\d[-+.\deE]*))re", RE2::Latin1);
  auto span = spans.begin();
  std::size_t secret_end = 0;
  std::string result;
  std::size_t copied = 0;
  re2::StringPiece rest(json.data(), json.size());
  for (re2::StringPiece found; RE2::FindAndConsume(&rest, scalar, &found);) {
    const std::string_view token(found.data(), found.size());
    const auto start = static_cast<std::size_t>(token.data() - json.data());
    for (; span != spans.end() && span->first <= start; ++span)
      secret_end = std::max(secret_end, span->second);
    result += json.substr(copied, start - copied);
    copied = start + token.size();
    if (copied <= secret_end) {
      // A number that is a secret, or a part of a secret that is JSON itself.
      append_quoted(result, masked);
    } else if (token.starts_with('"')) {
      append_quoted(result, apply(Json::parse(token).get<std::string>()));
    } else {
      result += token;
    }
  }
  return result.append(json.substr(copied));
}

Error Mask::apply(Error error) const {
  for (std::string* text : {&error.message, &error.cause, &error.stack}) *text = apply(*text);
  error.body = apply_to_json(error.body);
  for (Problem& problem : error.problems) problem.reason = apply(problem.reason);
  return error;
}

void Mask::apply_inside(Json& json) const {
  if (forms_.empty()) return;
  if (json.is_string()) json = apply(json.get_ref<const std::string&>());
  if (!json.is_structured()) return;
  for (Json& child : json) apply_inside(child);
}

}  // namespace easel
