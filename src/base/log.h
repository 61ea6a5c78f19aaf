#pragma once

#include <fmt/format.h>

#include <array>
#include <optional>
#include <string_view>

#include "base/members.h"

// The server's own log: one line for each entry, on stderr.
namespace easel::log {

enum class Level { info, warn, error };
inline constexpr std::array<std::string_view, 3> level_names = {"info", "warn", "error"};

enum class Format { text, json };
inline constexpr std::array<std::string_view, 2> format_names = {"text", "json"};

struct Settings {
  Level least = Level::info;  // entries below it are dropped
  Format format = Format::text;

  EASEL_MEMBERS(least, format)
};

std::optional<Level> parse_level(std::string_view name);

// Each line names the `process`.
void start(std::string_view process, Settings settings);
// Control characters are escaped, so that text from a request cannot forge a line.
void write(Level level, std::string_view text);

template <class... Args>
void info(fmt::format_string<Args...> format, Args&&... args) {
  write(Level::info, fmt::format(format, std::forward<Args>(args)...));
}

template <class... Args>
void warn(fmt::format_string<Args...> format, Args&&... args) {
  write(Level::warn, fmt::format(format, std::forward<Args>(args)...));
}

template <class... Args>
void error(fmt::format_string<Args...> format, Args&&... args) {
  write(Level::error, fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace easel::log
