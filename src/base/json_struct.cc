#include "base/json_struct.h"

namespace easel {

std::vector<std::string> json_names(std::string_view member_names) {
  std::vector<std::string> names;
  for (const std::string_view member_name : split(member_names, ',')) {
    std::string& name = names.emplace_back();
    for (const std::string_view word : split(trim(member_name), '_'))
      name += name.empty() ? std::string(word) : to_upper(word.substr(0, 1)).append(word.substr(1));
  }
  return names;
}

}  // namespace easel
