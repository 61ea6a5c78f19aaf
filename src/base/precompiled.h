#pragma once

// Compiled once for all files. Each file still includes what it uses.

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <coroutine>
#include <deque>
#include <filesystem>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <ranges>
#include <set>
#include <span>
#include <string>
#include <unordered_map>
#include <variant>
#include <vector>

#include "base/json.h"
#include "base/result.h"
#include "base/task.h"

namespace easel {

// Never called. It has the commonest templates instantiated here, instead of in every file.
inline Task<Result<Json>> instantiate_common_templates(std::string text,
                                                       std::vector<std::string> list) {
  Json json = {{"a", text},
               {"b", 1},
               {"c", true},
               {"d", 1.5},
               {"e", list},
               {"f", std::int64_t{1}},
               {"g", std::size_t{1}},
               {"h", nullptr},
               {"i", std::string_view(text)},
               {"j", Json::array()},
               {"k", Json::object()}};
  json["a"].push_back(json.at("b"));
  json.erase(text);
  for (const auto& [name, value] : json.items()) list.push_back(name + value.get<std::string>());
  for (const Json& value : json)
    list.push_back(fmt::format("{} {}", value.get<std::int64_t>(), value.get<double>()));
  std::set<std::string> names(list.begin(), list.end());
  std::map<std::string, std::string> texts;
  texts[text] = *names.insert(text).first;
  if (json == true || json == "" || json != json[text] || json.contains("a") ||
      std::ranges::count(list, text) > 0)
    co_return fail("{}", text);
  CO_TRY(co_await ready(Result<>()));
  text = CO_TRY(co_await ready(Result<std::string>(text)));
  co_return CO_TRY(co_await ready(Result<Json>(json)));
}

}  // namespace easel
