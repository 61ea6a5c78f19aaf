#include "model/suites/suite_warnings.h"

#include "model/routes/path_pattern.h"
#include "model/suites/assertions.h"

namespace easel {
namespace {

using Warnings = std::vector<std::string>;

void warn(Warnings& warnings, std::string_view path, std::string_view when) {
  warnings.push_back(fmt::format("{} has no effect {}.", path, when));
}

void check_request(const Json& fields, const ItemSettings& settings, Warnings& warnings) {
  if (settings.method == "GET" && !is_blank(member(fields, "body")))
    warn(warnings, "body", "on a GET");
  if (settings.path.empty()) return;
  const auto declared = PathPattern(settings.path).param_names();
  for (const auto& [name, value] : member(fields, "routeParams").items()) {
    if (std::ranges::count(declared, name) == 0)
      warn(warnings, "routeParams." + name, "since the path has no such parameter");
  }
}

void check_input(const Json& input, Warnings& warnings) {
  static constexpr std::array<std::pair<const char*, const char*>, 3> sources = {
      {{"raw", "raw"}, {"script", "script"}, {"loaderBlockId", "loader"}}};
  const std::string& given = text_member(input, "source");
  for (const auto& [name, source] : sources) {
    if (source != (given.empty() ? "raw" : given) && !is_blank(member(input, name)))
      warn(warnings, fmt::format("input.{}", name), fmt::format("unless source is {}", source));
  }
}

void check_mocks(const Json& mocks, Warnings& warnings) {
  bool is_all_answered = false;
  for (std::size_t i = 0; i < mocks.size(); ++i) {
    const std::string path = fmt::format("httpMocks[{}]", i);
    const bool fits_all = mocks[i].at("url") == "*" && is_blank(member(mocks[i], "method"));
    // Mocks of one URL take turns, so another that fits all is still reached.
    if (is_all_answered && !fits_all) warn(warnings, path, "behind a mock that fits every request");
    is_all_answered = is_all_answered || fits_all;
    if (!member(mocks[i], "error").is_string()) continue;
    for (const char* name : {"status", "headers", "body"}) {
      if (!is_blank(member(mocks[i], name))) warn(warnings, path + "." + name, "beside error");
    }
  }
}

}  // namespace

Warnings suite_warnings(const Json& fields, const ItemSettings& settings) {
  Warnings warnings;
  check_request(fields, settings, warnings);
  check_input(member(fields, "input"), warnings);
  check_mocks(member(fields, "httpMocks"), warnings);
  const Json& assertions = member(fields, "assertions");
  for (std::size_t i = 0; i < assertions.size(); ++i) {
    for (const std::string& part : unread_parts_of(assertions[i]))
      warn(warnings, fmt::format("assertions[{}].{}", i, part), "in this assertion");
  }
  const Json& hooks = member(fields, "hooks");
  for (std::size_t i = 0; i < hooks.size(); ++i) {
    const bool always_skips = text_member(member(hooks[i], "onBefore"), "kind") == "json";
    if (always_skips && !member(hooks[i], "onAfter").is_null())
      warn(warnings, fmt::format("hooks[{}].onAfter", i), "since onBefore skips the block");
  }
  return warnings;
}

}  // namespace easel
