#include "base/json.h"

#include <algorithm>

#include "base/text.h"

namespace easel {
namespace {

// The library's text without its "[json.exception.parse_error.101] " prefix.
std::string describe(const Json::exception& error) {
  return shorten(trim(split_once(error.what(), ']').second), 300);
}

// The library reads an integer beyond 64 bits as a double, but passes its digits along.
class ExactParser : public nlohmann::detail::json_sax_dom_parser<Json> {
 public:
  using json_sax_dom_parser::json_sax_dom_parser;

  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): the parser is a template.
  bool number_float(double value, const std::string& token) {
    if (token.find_first_of(".eE") != std::string::npos)
      return json_sax_dom_parser::number_float(value, token);
    Json::binary_t digits({token.begin(), token.end()});
    return binary(digits);
  }
};

// The library's own writer would show a long integer as a list of bytes.
class Writer {
 public:
  explicit Writer(bool is_pretty) : is_pretty_(is_pretty) {}

  std::string text_of(const Json& json) && {
    write(json);
    return std::move(text_);
  }

 private:
  void write(const Json& json) {
    if (json.is_string()) {
      append_quoted(text_, json.get_ref<const std::string&>());
    } else if (is_long_integer(json)) {
      text_.append(json.get_binary().begin(), json.get_binary().end());
    } else if (json.is_structured()) {
      write_structure(json);
    } else if (json.is_number_unsigned()) {
      text_ += fmt::format_int(json.get<std::uint64_t>()).c_str();
    } else if (json.is_number_integer()) {
      text_ += fmt::format_int(json.get<std::int64_t>()).c_str();
    } else {
      scalars_.dump(json, false, false, 0);
    }
  }

  void write_structure(const Json& json) {
    text_ += json.is_object() ? '{' : '[';
    ++depth_;
    for (auto part = json.begin(); part != json.end(); ++part) {
      if (part != json.begin()) text_ += ',';
      start_line();
      if (json.is_object()) {
        append_quoted(text_, part.key());
        text_ += is_pretty_ ? ": " : ":";
      }
      write(*part);
    }
    --depth_;
    if (!json.empty()) start_line();
    text_ += json.is_object() ? '}' : ']';
  }

  void start_line() {
    if (is_pretty_) text_.append(1, '\n').append(2 * depth_, ' ');
  }

  bool is_pretty_;
  std::size_t depth_ = 0;
  std::string text_;
  nlohmann::detail::serializer<Json> scalars_{nlohmann::detail::output_adapter<char>(text_), ' '};
};

Result<Json> parse_wrapped(std::string_view text, std::size_t wrapping) {
  TRY(outline_json(text, wrapping));
  try {
    Json json;
    ExactParser parser(json);
    Json::sax_parse(text, &parser);
    return json;
  } catch (const Json::exception& error) {
    return invalid("{}", describe(error));
  }
}

}  // namespace

Result<Json> parse_json(std::string_view text) { return parse_wrapped(text, 0); }

Result<Json> parse_own_json(std::string_view text) {
  constexpr std::size_t wrapping_max = 32;
  return parse_wrapped(text, wrapping_max);
}

std::string json_syntax_error(std::string_view text) {
  try {
    std::ignore = Json::parse(text);
  } catch (const Json::exception& error) {
    return describe(error);
  }
  // The library stops at a NUL and skips a byte order mark. JSON allows neither.
  return fmt::format("unexpected character at byte {}", text.contains('\0') ? text.find('\0') : 0);
}

std::string to_text(const Json& json) { return Writer(false).text_of(json); }

std::string to_pretty_text(const Json& json) { return Writer(true).text_of(json); }

void append_quoted(std::string& json, std::string_view text) {
  // No early exit, so that the compiler can vectorise the loop.
  bool is_printable = true;
  for (const char c : text) is_printable &= c >= ' ' && c <= '~';
  if (!is_printable) {
    json += Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
    return;
  }
  const std::size_t start = json.size();
  json.resize(start + (2 * text.size()) + 2);
  char* out = &json[start];
  *out++ = '"';
  for (const char c : text) {
    if (c == '"' || c == '\\') *out++ = '\\';
    *out++ = c;
  }
  *out++ = '"';
  json.resize(out - json.data());
}

std::string plain_text(const Json& json) {
  return json.is_string() ? json.get<std::string>() : to_text(json);
}

const Json& member(const Json& object, std::string_view name) {
  static const Json absent;
  if (!object.is_object()) return absent;
  const auto& members = object.get_ref<const Json::object_t&>();
  const auto found = members.find(name);
  return found == members.end() ? absent : found->second;
}

const std::string& text_member(const Json& object, std::string_view name) {
  static const std::string absent;
  const Json& value = member(object, name);
  return value.is_string() ? value.get_ref<const std::string&>() : absent;
}

std::int64_t integer_member(const Json& object, std::string_view name, std::int64_t fallback) {
  return to_integer(member(object, name), fallback);
}

std::int64_t to_integer(const Json& value, std::int64_t fallback) {
  if (!value.is_number_float()) return value.is_number() ? value.get<std::int64_t>() : fallback;
  // The cast is undefined for what does not fit.
  constexpr double bound = 0x1p62;
  return static_cast<std::int64_t>(std::clamp(value.get<double>(), -bound, bound));
}

bool flag_member(const Json& object, std::string_view name) { return member(object, name) == true; }

bool is_blank(const Json& json) {
  if (json.is_string()) return trim(json.get_ref<const std::string&>()).empty();
  return json.empty() || json == false;
}

void merge_members(Json& object, const Json& changes) {
  for (const auto& [name, value] : changes.items()) object[name] = value;
}

bool same_json(const Json& left, const Json& right) {
  return nlohmann::json(left) == nlohmann::json(right);
}

}  // namespace easel
