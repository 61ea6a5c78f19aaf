#pragma once

#include "supervisor/tools/tool.h"

namespace easel {

// What the tools of custom_block_tools.cc do.

std::string custom_block_type(const std::string& given);
std::optional<std::string> check_custom_block_name(const Json& value);
Result<> check_custom_block(const Call&, const Item& item);
Warnings custom_block_warnings(const Call&, const Item& item);
Result<> check_custom_block_is_unused(const Call& call, const Item& item);
Json custom_block_details(const Call& call, const Item& item);
Result<Json> list_custom_blocks(const Call& call);

}  // namespace easel
