#include "runtime/script/jsc.h"

#include "base/charset.h"

namespace easel {
namespace {

JSStringRef make_string(const std::string& utf8) {
  // The engine's own decoder makes a narrow string, which is quicker to use. But it stops at a NUL,
  // gives up on one bad byte, and takes as long over a large body as parsing it does.
  constexpr std::size_t decoded_bytes_max = 4096;
  const bool is_ascii = is_plain_ascii(utf8);
  if (is_ascii && utf8.size() <= decoded_bytes_max)
    return JSStringCreateWithUTF8CString(utf8.c_str());
  const std::u16string utf16 = is_ascii ? std::u16string(utf8.begin(), utf8.end()) : to_utf16(utf8);
  return JSStringCreateWithCharacters(reinterpret_cast<const JSChar*>(utf16.data()), utf16.size());
}

}  // namespace

EngineString::EngineString(const std::string& utf8) : string_(make_string(utf8)) {}

std::string EngineString::utf8() const {
  const auto* characters = reinterpret_cast<const char16_t*>(JSStringGetCharactersPtr(string_));
  return to_utf8({characters, JSStringGetLength(string_)});
}

}  // namespace easel
