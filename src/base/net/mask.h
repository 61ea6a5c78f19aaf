#pragma once

#include <set>
#include <vector>

#include "base/json.h"

namespace easel {

inline constexpr std::string_view masked = "********";

// Hides secrets in text that is about to be logged or shown. It knows each as it stands, and as it
// looks inside a URL, inside JSON and inside base64, and also its start where shorten() has cut it.
class Mask {
 public:
  void add(const std::string& secret);

  std::string apply(std::string_view text) const;
  Error apply(Error error) const;
  // Hides strings, keys and numbers, so that JSON stays valid. Other text is treated as by apply().
  std::string apply_to_json(std::string_view json) const;
  // Every text inside it.
  void apply_inside(Json& json) const;

 private:
  using Span = std::pair<std::size_t, std::size_t>;
  // The start and the end of each match, in order. They may overlap.
  std::vector<Span> find(std::string_view text) const;

  std::set<std::string> forms_;
};

}  // namespace easel
