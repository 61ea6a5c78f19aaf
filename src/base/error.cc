#include "base/error.h"

#include <utility>

namespace easel {

int http_status(ErrorCode code) {
  switch (code) {
    case ErrorCode::invalid:
      return 400;
    case ErrorCode::forbidden:
      return 403;
    case ErrorCode::not_found:
      return 404;
    case ErrorCode::conflict:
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
