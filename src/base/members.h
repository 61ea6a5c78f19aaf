#pragma once

#include <tuple>

// Lists a struct's data members, so that protocol/wire.h can send it to another process and
// base/json_struct.h can store it. Leaving a member out does not compile.
#define EASEL_MEMBERS(...)                                                            \
  template <class Tie = ::easel::TieMembers>                                          \
  auto members() {                                                                    \
    return Tie::of(__VA_ARGS__);                                                      \
  }                                                                                   \
  template <class Tie = ::easel::TieMembers>                                          \
  auto members() const {                                                              \
    return Tie::of(__VA_ARGS__);                                                      \
  }                                                                                   \
  [[maybe_unused]] static constexpr const char* member_names = #__VA_ARGS__;          \
  void check_that_all_members_are_listed() const {                                    \
    _Pragma("clang diagnostic push") _Pragma("clang diagnostic ignored \"-Wshadow\"") \
        [[maybe_unused]] const auto& [__VA_ARGS__] = *this;                           \
    _Pragma("clang diagnostic pop")                                                   \
  }

namespace easel {

// As a template's parameter, it keeps a struct's tuple from being compiled where nothing reads it.
struct TieMembers {
  template <class... Members>
  static std::tuple<Members&...> of(Members&... members) {
    return {members...};
  }
};

template <class T>
concept ListsMembers = requires { T::member_names; };

}  // namespace easel
