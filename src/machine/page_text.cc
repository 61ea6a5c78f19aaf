#include "machine/page_text.h"

#include <libxml/HTMLparser.h>
#include <re2/re2.h>

#include <set>

#include "base/charset.h"
#include "base/text.h"
#include "net/header_value.h"

namespace easel {
namespace {

std::string declared_charset(std::string_view bytes) {
  static const RE2 declaration(
      R"((?i)<(?:meta[^>]+charset|\?xml[^>]+encoding)\s*=\s*["']?([\w.:-]+))", RE2::Latin1);
  std::string charset;
  RE2::PartialMatch(std::string(bytes.substr(0, 4096)), declaration, &charset);
  return charset;
}

// Gathers the text of a document as the parser reports it.
class Reader {
 public:
  static std::string read(const std::string& html) {
    htmlSAXHandler events{};
    events.startElement = [](void* self, const xmlChar* name, const xmlChar**) {
      static_cast<Reader*>(self)->pass(name, 1);
    };
    events.endElement = [](void* self, const xmlChar* name) {
      static_cast<Reader*>(self)->pass(name, -1);
    };
    events.characters = events.ignorableWhitespace = [](void* self, const xmlChar* text, int size) {
      static_cast<Reader*>(self)->add(
          {reinterpret_cast<const char*>(text), static_cast<std::size_t>(size)});
    };
    Reader reader;
    htmlParserCtxtPtr parser =
        htmlCreatePushParserCtxt(&events, &reader, nullptr, 0, nullptr, XML_CHAR_ENCODING_UTF8);
    htmlCtxtUseOptions(parser, HTML_PARSE_RECOVER | HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING |
                                   HTML_PARSE_NONET | HTML_PARSE_IGNORE_ENC);
    htmlParseChunk(parser, html.data(), static_cast<int>(html.size()), 1);
    htmlFreeParserCtxt(parser);
    return std::move(reader.text_);
  }

 private:
  void pass(const xmlChar* tag, int depth_change) {
    static const std::set<std::string_view> unseen = {"noscript", "script", "style", "svg",
                                                      "template"};
    static const std::set<std::string_view> within_a_line = {
        "a", "abbr", "b",     "cite", "code",   "em",  "font", "i",    "kbd", "mark",
        "q", "s",    "small", "span", "strong", "sub", "sup",  "time", "u",   "wbr"};
    const std::string_view name = reinterpret_cast<const char*>(tag);
    if (unseen.contains(name)) unseen_depth_ += depth_change;
    if (within_a_line.contains(name)) return;
    if (gap_ != "\n") gap_ = name == "td" || name == "th" ? " " : "\n";
  }

  void add(std::string_view text) {
    if (unseen_depth_ > 0) return;
    for (const char c : replace_all(text, "\u00a0", " ")) {
      if (c == ' ' || is_control(c)) {
        if (gap_.empty()) gap_ = " ";
        continue;
      }
      if (!text_.empty()) text_ += gap_;
      gap_ = "";
      text_ += c;
    }
  }

  std::string text_;
  std::string_view gap_;  // owed before the next character
  int unseen_depth_ = 0;
};

}  // namespace

Result<std::string> page_text(std::string_view bytes, std::string_view content_type,
                              bool strips_markup) {
  const HeaderValue type(content_type);
  const bool is_markup =
      type.main.empty() || type.main.ends_with("html") || type.main.ends_with("xml");
  std::string charset = type.get("charset");
  if (charset.empty() && is_markup) charset = declared_charset(bytes);
  std::string text(without_bom(TRY(decode_text(bytes, charset, BadBytes::replace))));
  return strips_markup && is_markup ? Reader::read(text) : text;
}

}  // namespace easel
