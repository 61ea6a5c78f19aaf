#include "base/log.h"

#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include <string>
#include <utility>

#include "base/limits.h"
#include "base/text.h"

namespace easel::log {
namespace {

spdlog::logger& logger() {
  static spdlog::logger instance("easel", std::make_shared<spdlog::sinks::stderr_sink_mt>());
  return instance;
}

spdlog::level::level_enum to_spdlog(Level level) {
  constexpr std::array levels = {spdlog::level::info, spdlog::level::warn, spdlog::level::err};
  return levels[std::to_underlying(level)];
}

std::string on_one_line(std::string_view text) {
  std::string line;
  for (const char c : text) {
    if (c == '\n') {
      line += "\\n";
    } else if (is_control(c)) {
      line += fmt::format("\\x{:02x}", static_cast<unsigned char>(c));
    } else {
      line += c;
    }
  }
  return line;
}

}  // namespace

std::optional<Level> parse_level(std::string_view name) {
  return parse_enum<Level>(level_names, name);
}

void start(std::string_view process, Level least) {
  logger().set_pattern(fmt::format("%Y-%m-%dT%H:%M:%S.%eZ %l [{}] %v", process),
                       spdlog::pattern_time_type::utc);
  logger().set_level(to_spdlog(least));
}

void write(Level level, std::string_view text) {
  if (!logger().should_log(to_spdlog(level))) return;
  logger().log(to_spdlog(level), on_one_line(shorten(text, limits::log_line_chars_max)));
}

}  // namespace easel::log
