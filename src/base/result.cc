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

Failure invalid_input(std::vector<Problem> problems) {
  Error error{.code = ErrorCode::invalid, .problems = std::move(problems)};
  for (const Problem& problem : error.problems)
    error.message += (error.message.empty() ? "" : "; ") + problem.text();
  return Failure(std::move(error));
}

Failure invalid_field_formatted(std::string field, fmt::string_view format, fmt::format_args args) {
  Failure failure = invalid_input({{field, fmt::vformat(format, args)}});
  failure.error().kind = field + ": " + without_arguments({format.data(), format.size()});
  return failure;
}

Failure about_field(std::string field, Failure failure) {
  failure.error().problems = {{std::move(field), failure.error().with_cause()}};
  return failure;
}

Failure inside_field(std::string_view outer, const Error& error) {
  Failure failure = invalid("{}.{}", outer, error.message);
  std::vector<Problem>& problems = failure.error().problems = error.problems;
  for (Problem& problem : problems) problem.field = fmt::format("{}.{}", outer, problem.field);
  if (problems.empty()) problems.push_back({std::string(outer), error.message});
  return failure;
}

Failure with_hint(Failure failure, std::string_view hint) {
  failure.error().message += fmt::format(" {}", hint);
  return failure;
}

Failure fail_because(std::string message, std::string cause) {
  return Failure(Error{.message = message, .cause = std::move(cause), .kind = std::move(message)});
}

Failure fail_with_errno(std::string_view action) {
  return fail("{}: {}", action, std::generic_category().message(errno));
}

Failure fail_because(std::string message, Error cause) {
  Failure failure = fail_because(std::move(message), cause.with_cause());
  failure.error().sql_state = std::move(cause.sql_state);
  failure.error().may_have_happened = cause.may_have_happened;
  return failure;
}

Failure with_unknown_outcome(Failure failure) {
  failure.error().may_have_happened = true;
  return failure;
}

}  // namespace easel
