// Every request body passes through here, so most of a text is taken 64 bytes at a time.
#include <bit>
#include <cstdint>
#include <cstring>

#include "base/json.h"
#include "base/limits.h"
#include "base/text.h"

namespace easel {
namespace {

constexpr std::size_t safe_digits = 15;

constexpr std::size_t block_bytes = 64;
using Block = char __attribute__((ext_vector_type(block_bytes)));
using Flags = bool __attribute__((ext_vector_type(block_bytes)));
// One bit for each byte of a block, the first byte's being the lowest.
using Bits = std::uint64_t;

Bits bits_where(const auto& comparison) {
  return std::bit_cast<Bits>(__builtin_convertvector(comparison, Flags));
}

// Sets the bits from each opening quote up to its closing one.
Bits between(Bits quotes) {
  for (std::size_t shift = 1; shift < block_bytes; shift *= 2) quotes ^= quotes << shift;
  return quotes;
}

bool has_long_run(Bits digits) {
  for (std::size_t shift = 1; shift <= safe_digits; shift *= 2) digits &= digits >> shift;
  return digits != 0;
}

class Outliner {
 public:
  Outliner(std::string_view text, std::size_t depth_max) : text_(text), depth_max_(depth_max) {}

  Result<JsonOutline> run() {
    while (at_ < text_.size()) {
      if (text_.size() - at_ >= block_bytes && take_ordinary_block()) continue;
      for (const std::size_t end = std::min(at_ + block_bytes, text_.size()); at_ < end; ++at_) {
        take_character();
        if (depth_ > depth_max_)
          return invalid("nested deeper than {} levels (json_depth_max)", limits::json_depth_max);
      }
    }
    return outline_;
  }

 private:
  // The fast path. It takes nothing and returns false if the block has an escape or a long number,
  // or may pass the depth limit.
  bool take_ordinary_block() {
    Block block;
    std::memcpy(&block, &text_[at_], block_bytes);
    const Bits digits = bits_where(block >= '0') & bits_where(block <= '9');
    if (bits_where(block == '\\') != 0 || has_long_run(digits) ||
        digits_ + std::countr_one(digits) > safe_digits)
      return false;

    const Bits in_text = between(bits_where(block == '"')) ^ (is_in_text_ ? ~Bits{0} : 0);
    const Bits opening = (bits_where(block == '[') | bits_where(block == '{')) & ~in_text;
    const Bits closing = (bits_where(block == ']') | bits_where(block == '}')) & ~in_text;
    const std::size_t deepest = depth_ + std::popcount(opening);
    if (deepest > depth_max_) return false;

    depth_ = deepest - std::min<std::size_t>(std::popcount(closing), deepest);
    digits_ = std::countl_one(digits);
    is_in_text_ = std::countl_one(in_text) > 0;
    at_ += block_bytes;
    return true;
  }

  void take_character() {
    const char c = text_[at_];
    digits_ = is_digit(c) ? digits_ + 1 : 0;
    if (c == '"') {
      is_in_text_ = !is_in_text_;
    } else if (is_in_text_) {
      if (c == '\\') ++at_;
    } else if (digits_ > safe_digits) {
      if (at_ < digits_ || text_[at_ - digits_] != '.') outline_.has_long_integer = true;
    } else if (c == '[' || c == '{') {
      ++depth_;
    } else if ((c == ']' || c == '}') && depth_ > 0) {
      --depth_;
    }
  }

  std::string_view text_;
  std::size_t depth_max_;
  std::size_t at_ = 0;
  std::size_t depth_ = 0;
  std::size_t digits_ = 0;  // in a row, just before `at_`
  bool is_in_text_ = false;
  JsonOutline outline_;
};

}  // namespace

Result<JsonOutline> outline_json(std::string_view text, std::size_t wrapping) {
  return Outliner(text, limits::json_depth_max + wrapping).run();
}

}  // namespace easel
