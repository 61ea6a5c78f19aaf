#include "base/charset.h"

#include <unicode/normalizer2.h>
#include <unicode/ucnv.h>
#include <unicode/unistr.h>
#include <unicode/ustring.h>

#include <cstdint>

#include "base/text.h"

namespace easel {
namespace {

constexpr UChar32 replacement = 0xfffd;

std::int32_t length_of(std::size_t size) { return static_cast<std::int32_t>(size); }

// ICU has many aliases for each charset, and one name of its own.
std::string_view icu_name(const char* label) {
  UErrorCode status = U_ZERO_ERROR;
  const char* name = ucnv_getAlias(label, 0, &status);
  return name == nullptr ? "" : name;
}

}  // namespace

Result<std::string> decode_text(std::string_view bytes, const std::string& charset,
                                BadBytes bad_bytes) {
  const std::string name = charset.empty() ? "UTF-8" : charset;
  if (equals_ignoring_case(name, "utf-8") && is_plain_ascii(bytes)) return std::string(bytes);

  UErrorCode status = U_ZERO_ERROR;
  // ICU would read a name with other characters as a path or as options. It also takes cp950 for
  // IBM's charset, while users mean the Windows one.
  const char* known_as = equals_ignoring_case(name, "cp950") ? "windows-950" : name.c_str();
  const icu::LocalUConverterPointer converter(is_word(name, "-_:.") ? ucnv_open(known_as, &status)
                                                                    : nullptr);
  if (converter.isNull()) return fail(ErrorCode::unsupported, "Unsupported charset {}", name);
  if (bad_bytes == BadBytes::refuse) {
    ucnv_setToUCallBack(converter.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr,
                        &status);
  }

  std::u16string utf16(bytes.size() * 2, u'\0');
  const std::int32_t length =
      ucnv_toUChars(converter.getAlias(), utf16.data(), length_of(utf16.size()), bytes.data(),
                    length_of(bytes.size()), &status);
  if (U_FAILURE(status)) return invalid("it is not valid {}", name);
  return to_utf8(std::u16string_view(utf16).substr(0, length));
}

std::string browser_charset(std::string_view label) {
  // From the WHATWG Encoding Standard.
  static constexpr std::array<std::pair<const char*, const char*>, 12> supersets = {{
      {"us-ascii", "windows-1252"},
      {"iso-8859-1", "windows-1252"},
      {"iso-8859-9", "windows-1254"},
      {"iso-8859-11", "windows-874"},
      {"tis-620", "windows-874"},
      {"gb2312", "gb18030"},
      {"gb_2312-80", "gb18030"},
      {"gbk", "gb18030"},
      {"euc-kr", "windows-949"},
      {"ks_c_5601-1987", "windows-949"},
      {"utf-16", "utf-16le"},
      {"cp950", "windows-950"},
  }};
  std::string text = to_lower(trim(label));
  if (text == "utf-8") return text;
  if (text == "x-gbk") return "gb18030";  // ICU lacks this label
  const std::string_view name = is_word(text, "-_:.") ? icu_name(text.c_str()) : "";
  if (name.empty()) return "";
  for (const auto& [subset, superset] : supersets) {
    if (name == icu_name(subset)) return superset;
  }
  return text;
}

std::string marked_charset(std::string_view bytes) {
  UErrorCode status = U_ZERO_ERROR;
  const std::string_view start = bytes.substr(0, 4);
  const char* name =
      ucnv_detectUnicodeSignature(start.data(), length_of(start.size()), nullptr, &status);
  // ICU knows rarer marks too, and UTF-7's is ordinary text.
  const std::string_view found = name == nullptr ? "" : name;
  const bool is_usual =
      found == "UTF-8" || found.starts_with("UTF-16") || found.starts_with("UTF-32");
  return is_usual ? std::string(found) : "";
}

std::u16string to_utf16(std::string_view utf8) {
  std::u16string utf16(utf8.size(), u'\0');
  std::int32_t length = 0;
  UErrorCode status = U_ZERO_ERROR;
  u_strFromUTF8WithSub(utf16.data(), length_of(utf16.size()), &length, utf8.data(),
                       length_of(utf8.size()), replacement, nullptr, &status);
  utf16.resize(length);
  return utf16;
}

std::string fold_case(std::string_view utf8) {
  std::string folded;
  return icu::UnicodeString::fromUTF8({utf8.data(), length_of(utf8.size())})
      .foldCase()
      .toUTF8String(folded);
}

std::string search_form(std::string_view utf8) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::UnicodeString text =
      icu::UnicodeString::fromUTF8({utf8.data(), length_of(utf8.size())});
  std::string form;
  return icu::Normalizer2::getNFKCCasefoldInstance(status)
      ->normalize(text, status)
      .toUTF8String(form);
}

std::string to_utf8(std::u16string_view utf16) {
  std::string utf8(utf16.size(), '\0');  // enough for ASCII
  std::int32_t length = 0;
  for (UErrorCode status = U_BUFFER_OVERFLOW_ERROR; status == U_BUFFER_OVERFLOW_ERROR;) {
    status = U_ZERO_ERROR;
    u_strToUTF8WithSub(utf8.data(), length_of(utf8.size()), &length, utf16.data(),
                       length_of(utf16.size()), replacement, nullptr, &status);
    utf8.resize(length);
  }
  return utf8;
}

bool is_utf8(std::string_view bytes) {
  if (is_plain_ascii(bytes)) return true;
  UErrorCode status = U_ZERO_ERROR;
  u_strFromUTF8(nullptr, 0, nullptr, bytes.data(), length_of(bytes.size()), &status);
  return status != U_INVALID_CHAR_FOUND;
}

bool is_plain_ascii(std::string_view bytes) {
  // No early exit, so that the compiler can vectorise the loop.
  unsigned char high_bits = 0;
  for (const char c : bytes) high_bits |= static_cast<unsigned char>(c | (c - 1));
  return high_bits < 0x80;
}

}  // namespace easel
