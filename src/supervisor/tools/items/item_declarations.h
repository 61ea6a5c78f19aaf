#pragma once

#include "supervisor/tools/items/items.h"
#include "supervisor/tools/result_schemas.h"

namespace easel {

// What the declarations of the five kinds of item share.

// The tools get_<kind>, save_<kind> and delete_<kind>.
std::vector<Tool> item_tools(const ItemType& type);

// A description, and the switches: on, recorded and traced, each for production and for
// development.
std::vector<Field> runnable_fields();

Field versions_argument();
// Of what list_items() gives.
Schema item_row_schema(const ItemType& type, const std::vector<const char*>& columns);
// Of the items that use one.
Field references_field();

// The tool list_<kind>s, which gives those a page at a time.
Tool paged_list_tool(const ItemType& type, const std::vector<const char*>& columns);

}  // namespace easel
