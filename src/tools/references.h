#pragma once

#include <functional>
#include <string>
#include <vector>

#include "tools/tool.h"

namespace easel {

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

}  // namespace easel
