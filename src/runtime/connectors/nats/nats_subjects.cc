#include "runtime/connectors/nats/nats_subjects.h"

#include "base/text.h"

namespace easel::nats_subjects {
namespace {

std::vector<std::string_view> tokens_of(std::string_view filter) {
  return split(filter.empty() ? ">" : filter, '.');
}

}  // namespace

bool covers(std::string_view filter, std::string_view other) {
  const std::vector<std::string_view> wanted = tokens_of(filter);
  const std::vector<std::string_view> tokens = tokens_of(other);
  for (std::size_t i = 0; i < std::min(tokens.size(), wanted.size()); ++i) {
    if (wanted[i] == ">") return true;
    if (tokens[i] == ">" || (wanted[i] != "*" && wanted[i] != tokens[i])) return false;
  }
  return tokens.size() == wanted.size();
}

bool overlap(std::string_view left, std::string_view right) {
  const std::vector<std::string_view> ones = tokens_of(left);
  const std::vector<std::string_view> others = tokens_of(right);
  for (std::size_t i = 0; i < std::min(ones.size(), others.size()); ++i) {
    if (ones[i] == ">" || others[i] == ">") return true;
    if (ones[i] != "*" && others[i] != "*" && ones[i] != others[i]) return false;
  }
  return ones.size() == others.size();
}

}  // namespace easel::nats_subjects
