#pragma once

#include <string>
#include <vector>

namespace easel {

// True if `name` is so like one of the others that it is hardly a name of its own.
bool is_misspelling(const std::string& name, const std::vector<std::string>& others);

// As suggestion(), but only of a name that is close.
std::string close_suggestion(const std::string& name, std::vector<std::string> others);

}  // namespace easel
