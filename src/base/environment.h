#pragma once

#include <array>
#include <string_view>
#include <utility>

namespace easel {

// Development runs working copies, and production runs promoted versions.
enum class Environment { development, production };

inline constexpr std::array environments = {Environment::development, Environment::production};
inline constexpr std::array<std::string_view, 2> environment_names = {"development", "production"};

inline const auto& names_of(Environment /*any*/) { return environment_names; }

inline std::string_view name_of(Environment environment) {
  return environment_names.at(std::to_underlying(environment));
}

}  // namespace easel
