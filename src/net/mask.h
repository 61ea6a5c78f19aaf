#pragma once

#include <set>

#include "base/json.h"

namespace easel {

inline constexpr std::string_view masked = "********";

// Hides secrets in text that is about to be logged or shown. It knows each as it stands, and as it
// looks inside a URL, inside JSON and inside base64. Mask first and shorten afterwards.
class Mask {
 public:
  void add(const std::string& secret);

  std::string apply(std::string_view text) const;
  Error apply(Error error) const;
  // Every text inside it.
  void apply_inside(Json& json) const;

 private:
  std::set<std::string> forms_;
};

}  // namespace easel
