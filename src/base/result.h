#pragma once

#include <fmt/format.h>

#include <expected>
#include <type_traits>
#include <utility>

#include "base/error.h"

namespace easel {

template <class T = void>
using Result = std::expected<T, Error>;
using Failure = std::unexpected<Error>;

// Out of line, so that the many places that fail stay small.
Failure fail_formatted(ErrorCode code, fmt::string_view format, fmt::format_args args);

template <class... Args>
Failure fail(ErrorCode code, fmt::format_string<Args...> format, Args&&... args) {
  return fail_formatted(code, format, fmt::make_format_args(args...));
}

template <class... Args>
Failure fail(fmt::format_string<Args...> format, Args&&... args) {
  return fail_formatted(ErrorCode::failed, format, fmt::make_format_args(args...));
}

template <class... Args>
Failure invalid(fmt::format_string<Args...> format, Args&&... args) {
  return fail_formatted(ErrorCode::invalid, format, fmt::make_format_args(args...));
}

// Refuses an input. The message lists the problems, each as "<field>: <reason>".
Failure invalid_input(std::vector<Problem> problems);

Failure invalid_field_formatted(std::string field, fmt::string_view format, fmt::format_args args);

// The same for one problem.
template <class... Args>
Failure invalid_field(std::string field, fmt::format_string<Args...> format, Args&&... args) {
  return invalid_field_formatted(std::move(field), format, fmt::make_format_args(args...));
}

// Says which field a failure is about, where its message does not start with the field.
Failure about_field(std::string field, Failure failure);
// The same refusal, of a value that is the member `outer` of a larger one.
Failure inside_field(std::string_view outer, const Error& error);
// Adds a sentence of advice to the message. The error's `problems` stay as they are, since a form
// has no use for advice on a tool's arguments.
Failure with_hint(Failure failure, std::string_view hint);

// `message` must hold no data. Whatever does goes into `cause`.
Failure fail_because(std::string message, std::string cause);

// The same, with all that `cause` knows of the request that failed.
Failure fail_because(std::string message, Error cause);

// Marks the failure of a request that had gone out, and so may have taken effect.
Failure with_unknown_outcome(Failure failure);

// "<action>: <what errno says>"
Failure fail_with_errno(std::string_view action);

template <class T>
T take_value(Result<T>& result) {
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

}  // namespace easel

// Gives the value of a Result, or returns its error from the enclosing function.
// NOLINTBEGIN(bugprone-macro-parentheses): `leave` is a keyword, not an expression.
#define EASEL_TRY(leave, ...)                                                             \
  ({                                                                                      \
    _Pragma("clang diagnostic push")                                                      \
        _Pragma("clang diagnostic ignored \"-Wshadow\"") auto try_result = (__VA_ARGS__); \
    _Pragma("clang diagnostic pop") if (!try_result)                                      \
        [[unlikely]] leave ::easel::Failure(std::move(try_result.error()));               \
    ::easel::take_value(try_result);                                                      \
  })
// NOLINTEND(bugprone-macro-parentheses)
#define TRY(...) EASEL_TRY(return, __VA_ARGS__)
#define CO_TRY(...) EASEL_TRY(co_return, __VA_ARGS__)
