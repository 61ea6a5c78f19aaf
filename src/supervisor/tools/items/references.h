#pragma once

// What a reference to an item stands for, and who refers to something.

#include <functional>
#include <string>
#include <vector>

#include "supervisor/tools/tool.h"

namespace easel {

// By its id, or else by its name. A custom block's may lack its prefix.
std::optional<Item> find_named(Store& store, const std::string& project_id, Kind kind,
                               const std::string& reference);

// The custom block that `reference` names, which must have this usage. An error is about `field`.
Result<Item> custom_block_for(Store& store, const std::string& project_id,
                              const std::string& reference, std::string_view usage,
                              const char* field);

// An item that uses something.
struct Reference {
  Item user;
  bool is_in_production = false;
  bool is_in_working_copy = false;  // or in the last good revision, which development runs
};

std::vector<Reference> find_references(Store& store, const std::string& project_id,
                                       const std::function<bool(const Block&)>& uses,
                                       const std::string& chained_id = "");
// Those that call the custom block, inline the flow, or have the middleware or its block in a
// chain.
std::vector<Reference> find_users(Store& store, const Item& used);

Json describe(const std::vector<Reference>& references);

// Fails if there is any, and lists them. `what` starts the sentence.
Result<> refuse_if_used(std::string_view what, const std::vector<Reference>& references);
// The same for the users of an item.
Result<> check_is_unused(const Call& call, const Item& item);

}  // namespace easel
