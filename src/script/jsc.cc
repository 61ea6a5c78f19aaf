#include "script/jsc.h"

#include "base/charset.h"

namespace easel {
namespace {

JSStringRef make_string(const std::string& utf8) {
  // The engine's own decoder is quicker, but stops at a NUL and gives up on one bad byte.
  if (is_plain_ascii(utf8)) return JSStringCreateWithUTF8CString(utf8.c_str());
  const std::u16string utf16 = to_utf16(utf8);
  return JSStringCreateWithCharacters(reinterpret_cast<const JSChar*>(utf16.data()), utf16.size());
}

}  // namespace

EngineString::EngineString(const std::string& utf8) : string_(make_string(utf8)) {}

std::string EngineString::utf8() const {
  const auto* characters = reinterpret_cast<const char16_t*>(JSStringGetCharactersPtr(string_));
  return to_utf8({characters, JSStringGetLength(string_)});
}

}  // namespace easel
