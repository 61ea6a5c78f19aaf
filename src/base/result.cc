#include "base/result.h"

#include <cerrno>
#include <system_error>

namespace easel {

Failure fail_formatted(ErrorCode code, fmt::string_view format, fmt::format_args args) {
  return Failure(Error{.code = code, .message = fmt::vformat(format, args)});
}

Failure fail_with_errno(std::string_view action) {
  return fail("{}: {}", action, std::generic_category().message(errno));
}

}  // namespace easel
