#include "model/canvas/data_path.h"

#include "base/text.h"

namespace easel {

std::string path_suffix(std::span<const std::string> names) {
  std::string text;
  for (const std::string& name : names) text += parse_integer(name) ? "[" + name + "]" : "." + name;
  return text;
}

Json::json_pointer to_pointer(std::string_view path) {
  return Json::json_pointer(
      "/" + replace_all(replace_all(replace_all(path, "]", ""), "[", "/"), ".", "/"));
}

}  // namespace easel
