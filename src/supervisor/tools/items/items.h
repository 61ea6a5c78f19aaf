#pragma once

#include "supervisor/tools/tool.h"

namespace easel {

// One kind of item, from which its save, get and delete tools derive.
struct ItemType {
  Kind kind;
  std::string id_argument;  // "routeId"
  std::string save_description;
  Field name;
  std::vector<Field> fields;    // apply at once
  std::vector<Field> settings;  // go into versions
  std::vector<std::string> fixed_fields;

  // The rest are optional.
  // From the name as it was given to the name as it is stored.
  std::string (*stored_name)(const std::string& given) = nullptr;
  // Turns the names of other items in its settings into ids. `earlier` are those that it had.
  Result<> (*resolve_links)(const Call& call, Item& item, const Json& earlier) = nullptr;
  Result<> (*check_save)(const Call& call, const Item& item) = nullptr;
  Warnings (*warnings)(const Call& call, const Item& item) = nullptr;
  Result<> (*check_delete)(const Call& call, const Item& item) = nullptr;
  // More members for the result of the get tool.
  Json (*details)(const Call& call, const Item& item) = nullptr;
  // Arguments of the save tool that only `after_save` reads. It gives more members for the result.
  std::vector<Field> more_arguments;
  Result<Json> (*after_save)(const Call& call, Item& item) = nullptr;
};

std::vector<Tool> item_tools(const ItemType& type);

// A description, and the switches: on, recorded and traced, each for production and for
// development.
std::vector<Field> runnable_fields();

// The project's items whose name, or else path, has the argument `search` in it. Each is its id,
// its name and the fields or settings that `columns` names.
Result<Json> list_items(const Call& call, Kind kind, const std::vector<const char*>& columns);
Field versions_argument();
// The tool list_<kind>s, which gives those a page at a time.
Tool paged_list_tool(Kind kind, std::vector<const char*> columns);

// True if the working copy differs from the newest version.
bool is_uncommitted(Store& store, const Item& item);

// For messages: route "Sign up".
std::string mention(const Item& item);

}  // namespace easel
