#pragma once

// Structs to and from JSON. A member has its name in camelCase there, and an enum is one of the
// texts that names_of() gives for it.

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/clock.h"
#include "base/json.h"
#include "base/members.h"
#include "base/text.h"

namespace easel {

// An optional member that is written as null, where std::optional would be left out.
template <class T>
struct Nullable : std::optional<T> {
  using std::optional<T>::optional;
};

// Turns "run_id, wake_at" into {"runId", "wakeAt"}.
std::vector<std::string> json_names(std::string_view member_names);

template <ListsMembers T>
const std::vector<std::string>& json_names_of() {
  static const std::vector<std::string> names = json_names(T::member_names);
  return names;
}

template <class T>
concept NamedEnum = std::is_enum_v<T> && requires(T value) { names_of(value); };

template <class T>
concept Optional = std::derived_from<T, std::optional<typename T::value_type>>;

template <class T>
inline constexpr bool is_left_out_if_empty = false;
template <class T>
inline constexpr bool is_left_out_if_empty<std::optional<T>> = true;

template <class T>
concept TextMap =
    std::same_as<typename T::key_type, std::string> && requires { typename T::mapped_type; };

// A type with a JSON form of its own has the members `json()` and `from_json(json)`.
template <class T>
Json json_of(const T& value) {
  if constexpr (std::same_as<T, Json> || std::same_as<T, std::string> || std::is_arithmetic_v<T>) {
    return value;
  } else if constexpr (requires { value.json(); }) {
    return value.json();
  } else if constexpr (NamedEnum<T>) {
    return names_of(value).at(std::to_underlying(value));
  } else if constexpr (std::same_as<T, Timestamp>) {
    return to_number(value);
  } else if constexpr (std::same_as<T, Milliseconds>) {
    return value.count();
  } else if constexpr (Optional<T>) {
    return value ? json_of(*value) : Json();
  } else if constexpr (ListsMembers<T>) {
    Json object = Json::object();
    auto name = json_names_of<T>().begin();
    const auto add = [&]<class Member>(const Member& content) {
      const std::string& key = *name++;
      if constexpr (is_left_out_if_empty<Member>) {
        if (!content) return;
      }
      object[key] = json_of(content);
    };
    std::apply([&](const auto&... all) { (add(all), ...); }, value.members());
    return object;
  } else if constexpr (TextMap<T>) {
    Json object = Json::object();
    for (const auto& [key, content] : value) object[key] = json_of(content);
    return object;
  } else {
    Json list = Json::array();
    for (const auto& item : value) list.push_back(json_of(item));
    return list;
  }
}

// What is absent, null or of another type leaves `value` as it is, so that a struct's defaults hold
// for the members that an older release did not write.
template <class T>
void read_json(const Json& json, T& value) {
  if constexpr (std::same_as<T, Json>) {
    value = json;
  } else if constexpr (std::same_as<T, std::string>) {
    if (json.is_string()) json.get_to(value);
  } else if constexpr (std::same_as<T, bool>) {
    if (json.is_boolean()) json.get_to(value);
  } else if constexpr (std::is_integral_v<T>) {
    value = static_cast<T>(to_integer(json, static_cast<std::int64_t>(value)));
  } else if constexpr (std::is_floating_point_v<T>) {
    if (json.is_number()) json.get_to(value);
  } else if constexpr (requires { T::from_json(json); }) {
    if (!json.is_null()) value = T::from_json(json);
  } else if constexpr (NamedEnum<T>) {
    if (json.is_string()) value = parse_enum<T>(names_of(value), plain_text(json)).value_or(value);
  } else if constexpr (std::same_as<T, Timestamp>) {
    value = to_timestamp(to_integer(json, to_number(value)));
  } else if constexpr (std::same_as<T, Milliseconds>) {
    value = Milliseconds(to_integer(json, value.count()));
  } else if constexpr (Optional<T>) {
    if (!json.is_null()) read_json(json, value.emplace(typename T::value_type()));
  } else if constexpr (ListsMembers<T>) {
    auto name = json_names_of<T>().begin();
    std::apply([&](auto&... all) { (read_json(member(json, *name++), all), ...); },
               value.members());
  } else if constexpr (TextMap<T>) {
    if (!json.is_object()) return;
    for (const auto& [key, content] : json.items()) read_json(content, value[key]);
  } else if constexpr (requires { std::tuple_size<T>::value; }) {
    if (!json.is_array() || json.size() != value.size()) return;
    for (std::size_t i = 0; i < value.size(); ++i) read_json(json[i], value[i]);
  } else {
    if (!json.is_array()) return;
    for (const Json& content : json) {
      typename T::value_type item{};
      read_json(content, item);
      value.insert(value.end(), std::move(item));
    }
  }
}

template <class T>
T json_to(const Json& json) {
  T value{};
  read_json(json, value);
  return value;
}

}  // namespace easel
