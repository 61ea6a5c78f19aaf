#include "supervisor/tools/offload.h"

#include "base/limits.h"

namespace easel {
namespace {

// An estimate for the punctuation around a value, or for a number.
constexpr std::size_t bytes_per_value = 8;

bool fits(const Json& json, std::size_t& room) {
  const std::size_t own_bytes =
      bytes_per_value + (json.is_string() ? json.get_ref<const std::string&>().size() : 0);
  if (own_bytes > room) return false;
  room -= own_bytes;
  return !json.is_structured() ||
         std::ranges::all_of(json, [&](const Json& part) { return fits(part, room); });
}

}  // namespace

bool is_large(const Json& json) {
  std::size_t room = limits::inline_json_bytes_max;
  return !fits(json, room);
}

}  // namespace easel
