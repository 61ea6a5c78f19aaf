#include "base/log.h"

#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include <string>
#include <utility>

#include "base/json.h"
#include "base/limits.h"
#include "base/text.h"

namespace easel::log {
namespace {

Format chosen_format = Format::text;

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

void start(std::string_view process, Settings settings) {
  constexpr const char* time = "%Y-%m-%dT%H:%M:%S.%eZ";
  chosen_format = settings.format;
  logger().set_pattern(
      chosen_format == Format::json
          ? fmt::format(R"({{"time":"{}","process":"{}","pid":%P,%v}})", time, process)
          : fmt::format("{} %l [{}] %v", time, process),
      spdlog::pattern_time_type::utc);
  logger().set_level(to_spdlog(settings.least));
}

void write(Level level, std::string_view text) {
  if (!logger().should_log(to_spdlog(level))) return;
  const std::string message = shorten(text, limits::log_line_chars_max);
  logger().log(to_spdlog(level),
               chosen_format == Format::json
                   ? fmt::format(R"("level":"{}","message":{})",
                                 level_names.at(std::to_underlying(level)), to_text(message))
                   : on_one_line(message));
}

}  // namespace easel::log
