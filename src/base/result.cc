#include "base/result.h"

#include <cerrno>
#include <system_error>

namespace easel {

namespace {

// The format with … for each argument.
std::string without_arguments(std::string_view format) {
  std::string text;
  for (std::size_t i = 0; i < format.size(); ++i) {
    const std::string_view next = format.substr(i, 2);
    if (next == "{{" || next == "}}") {
      text += format[i++];
    } else if (format[i] == '{') {
      text += "…";
      i = format.find('}', i);
    } else {
      text += format[i];
    }
  }
  return text;
}

}  // namespace

Failure fail_formatted(ErrorCode code, fmt::string_view format, fmt::format_args args) {
  Error error{.code = code, .message = fmt::vformat(format, args)};
  if (format != "{}") error.kind = without_arguments({format.data(), format.size()});
  return Failure(std::move(error));
}

Failure fail_because(std::string message, std::string cause) {
  return Failure(Error{.message = message, .cause = std::move(cause), .kind = std::move(message)});
}

Failure fail_with_errno(std::string_view action) {
  return fail("{}: {}", action, std::generic_category().message(errno));
}

}  // namespace easel
