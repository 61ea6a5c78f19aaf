#pragma once

#include <map>
#include <string>

namespace easel {

// What `easel reference` prints from the declarations, by the page's name:
//
//   blocks, tools   docs/blocks.md and docs/tools.md
//   results         the JSON Schema of each tool's result, by the tool's name
//   types           the same as TypeScript, which is web/src/api/generated.ts
const std::map<std::string, std::string (*)()>& reference_pages();

}  // namespace easel
