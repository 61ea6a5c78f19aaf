#include "runtime/blocks/registry.h"

#include <stdexcept>

#include "runtime/blocks/custom_call.h"

namespace easel {
namespace {

const std::map<std::string, BlockType, std::less<>>& built_in_types() {
  static const auto types = [] {
    std::map<std::string, BlockType, std::less<>> by_name;
    for (const auto declare : declared_blocks()) {
      const BlockType type = declare();
      if (!by_name.emplace(type.type, type).second)
        throw std::logic_error("Two blocks have the type " + type.type);
    }
    return by_name;
  }();
  return types;
}

}  // namespace

Catalog built_in_catalog() {
  std::vector<const BlockSpec*> specs;
  for (const auto& [name, type] : built_in_types()) specs.push_back(&type);
  return Catalog(std::move(specs));
}

const BlockType* find_block_type(std::string_view type) {
  if (type.starts_with(block_type::custom_prefix)) return &custom_call_type();
  const auto found = built_in_types().find(type);
  return found == built_in_types().end() ? nullptr : &found->second;
}

}  // namespace easel
