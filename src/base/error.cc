#include "base/error.h"

#include <array>
#include <utility>

namespace easel {

std::span<const std::string_view> error_code_names() {
  static constexpr auto names = std::to_array<std::string_view>(
      {"invalid",        "forbidden",   "not_found",      "conflict",        "too_large",
       "unsupported",    "unavailable", "timeout",        "rollback",        "contended",
       "denied",         "in_doubt",    "exhausted",      "failed",          "unauthorized",
       "already_exists", "in_use",      "stale_revision", "already_decided", "already_done",
       "in_progress"});
  static_assert(names.size() == std::to_underlying(ErrorCode::in_progress) + 1);
  return names;
}

std::string_view name_of(ErrorCode code) { return error_code_names()[std::to_underlying(code)]; }

int http_status(ErrorCode code) {
  switch (code) {
    case ErrorCode::invalid:
      return 400;
    case ErrorCode::unauthorized:
      return 401;
    case ErrorCode::forbidden:
      return 403;
    case ErrorCode::not_found:
      return 404;
    case ErrorCode::conflict:
    case ErrorCode::already_exists:
    case ErrorCode::in_use:
    case ErrorCode::stale_revision:
    case ErrorCode::already_decided:
    case ErrorCode::already_done:
    case ErrorCode::in_progress:
      return 409;
    case ErrorCode::too_large:
      return 413;
    case ErrorCode::unsupported:
      return 415;
    case ErrorCode::unavailable:
      return 503;
    case ErrorCode::timeout:
      return 504;
    case ErrorCode::rollback:
    case ErrorCode::contended:
    case ErrorCode::denied:
    case ErrorCode::in_doubt:
    case ErrorCode::exhausted:
    case ErrorCode::failed:
      return 500;
  }
  std::unreachable();
}

}  // namespace easel
