#include "model/canvas/misspelling.h"

#include <algorithm>
#include <cstddef>
#include <utility>

#include "base/text.h"

namespace easel {

bool is_misspelling(const std::string& name, const std::vector<std::string>& others) {
  return std::ranges::any_of(others, [&](const std::string& other) {
    const std::size_t slips_allowed = name.size() < 4 || is_digit(name.back()) ? 0 : 1;
    return edit_distance(name, other) <= slips_allowed && name != other + "s" &&
           other != name + "s";
  });
}

std::string close_suggestion(const std::string& name, std::vector<std::string> others) {
  std::erase_if(others, [&](const std::string& other) {
    const bool is_part =
        std::min(name.size(), other.size()) > 3 &&
        (to_lower(name).contains(to_lower(other)) || to_lower(other).contains(to_lower(name)));
    return !is_part && edit_distance(name, other) > std::max<std::size_t>(1, name.size() / 3);
  });
  return suggestion(name, std::move(others));
}

}  // namespace easel
