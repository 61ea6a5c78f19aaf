#include "base/net/body_text.h"

#include <libxml/HTMLparser.h>
#include <re2/re2.h>

#include "base/text.h"

namespace easel {
namespace {

// Browsers must look at 1,024 bytes, and do look further.
constexpr std::size_t declaration_bytes_max = 4096;

std::string prolog_label(std::string_view xml) {
  static const RE2 prolog(R"(^\s*<\?xml[^>]+encoding\s*=\s*["']([\w.:-]+))", RE2::Latin1);
  std::string label;
  RE2::PartialMatch(std::string(xml), prolog, &label);
  return label;
}

std::string attribute_of(xmlNode* element, const char* name) {
  xmlChar* value = xmlGetProp(element, reinterpret_cast<const xmlChar*>(name));
  std::string text = value == nullptr ? "" : reinterpret_cast<const char*>(value);
  xmlFree(value);
  return text;
}

std::string meta_label_in(xmlNode* parent) {
  for (xmlNode* node = xmlFirstElementChild(parent); node != nullptr;
       node = xmlNextElementSibling(node)) {
    const bool is_meta = std::string_view(reinterpret_cast<const char*>(node->name)) == "meta";
    std::string label = is_meta ? attribute_of(node, "charset") : meta_label_in(node);
    if (label.empty() && equals_ignoring_case(attribute_of(node, "http-equiv"), "content-type"))
      label = HeaderValue(attribute_of(node, "content")).get("charset");
    if (!label.empty()) return label;
  }
  return "";
}

std::string meta_label(std::string_view html) {
  constexpr int options = HTML_PARSE_RECOVER | HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING |
                          HTML_PARSE_NONET | HTML_PARSE_IGNORE_ENC;
  const std::unique_ptr<xmlDoc, decltype(&xmlFreeDoc)> document(
      htmlReadMemory(html.data(), static_cast<int>(html.size()), nullptr, "ISO-8859-1", options),
      xmlFreeDoc);
  xmlNode* root = document ? xmlDocGetRootElement(document.get()) : nullptr;
  return root == nullptr ? "" : meta_label_in(root);
}

std::string declared_label(std::string_view bytes, std::string_view media_type) {
  const bool may_be_html = media_type.empty() || media_type.contains("html");
  if (!may_be_html && !media_type.ends_with("xml")) return "";
  const std::string_view start = bytes.substr(0, declaration_bytes_max);
  std::string label = may_be_html && trim(start).starts_with('<') ? meta_label(start) : "";
  if (label.empty()) label = prolog_label(start);
  // A declaration of UTF-16 must be wrong, since it has just been read as ASCII.
  return to_lower(label).starts_with("utf-16") ? "" : label;
}

bool is_binary_type(std::string_view media_type) {
  static const RE2 binary(
      R"((image|audio|video|font)/.*|application/(x-)?)"
      R"((octet-stream|pdf|g?zip|tar|7z.*|rar.*|bzip2|wasm|msword|protobuf|msgpack|cbor|download|)"
      R"(vnd\.(ms-|openxmlformats|oasis\.opendocument).*))");
  return RE2::FullMatch(std::string(media_type), binary);
}

}  // namespace

Result<std::string> labelled_text(std::string_view bytes, const std::string& label,
                                  BadBytes bad_bytes) {
  const std::string charset = label.empty() ? label : browser_charset(label);
  if (charset.empty() && !label.empty() && bad_bytes == BadBytes::refuse)
    return fail(ErrorCode::unsupported, "Unsupported charset {}", shorten(label, 60));
  return decode_text(bytes, charset == "utf-8" ? "" : charset, bad_bytes);
}

Result<std::string> body_text(std::string_view bytes, const HeaderValue& type, BadBytes bad_bytes) {
  std::string label = marked_charset(bytes);
  if (label.empty()) label = type.get("charset");
  if (label.empty()) label = declared_label(bytes, type.main);
  std::string text = TRY(labelled_text(bytes, label, bad_bytes));
  text.erase(0, text.size() - without_bom(text).size());
  return text;
}

bool is_text_body(std::string_view bytes, const HeaderValue& type) {
  if (is_text_type(type.main)) return true;
  if (!type.main.empty() && (type.find("charset") == nullptr || is_binary_type(type.main)))
    return false;
  const Result<std::string> text = body_text(bytes, type, BadBytes::refuse);
  return text && !text->contains('\0') && !text->starts_with("%PDF-");
}

}  // namespace easel
