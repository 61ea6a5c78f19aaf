#pragma once

#include <chrono>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/members.h"

namespace easel {

// Callers see these names as `code`, so a name never changes.
enum class ErrorCode {
  invalid,       // the input is wrong
  forbidden,     // the caller may not do this
  not_found,     // what the input names does not exist
  conflict,      // the input is fine, but the present state refuses it
  too_large,     // a size limit was passed
  unsupported,   // a content type or an encoding is not accepted
  unavailable,   // try again later
  timeout,       // a run's time is up; no retry or error handler takes this
  rollback,      // a db_rollback block is on its way to its transaction; nothing else takes this
  contended,     // a database gave way to another transaction, so trying again may work
  denied,        // a gate was not approved; this ends the run
  in_doubt,      // nobody knows whether an effect took place; this ends the run
  exhausted,     // the run has used up what it may keep; this ends it
  failed,        // a block, a script or a system call failed
  unauthorized,  // the caller has shown no valid token
  // Particular conflicts.
  already_exists,   // the name or the path is taken
  in_use,           // something else depends on it
  stale_revision,   // the canvas has changed since the caller read it
  already_decided,  // the approval has been settled
  already_done,     // there is nothing to commit, or the version is live
  in_progress,      // the same thing is under way, so ask again once it has ended
};

std::span<const std::string_view> error_code_names();
std::string_view name_of(ErrorCode code);
int http_status(ErrorCode code);

// One thing that is wrong with an input, and where it is. What does not apply is empty, or 0.
struct Problem {
  std::string text() const { return field.empty() ? reason : field + ": " + reason; }

  std::string
      field;  // a path in the arguments or in the block's data, such as conditions[0].operator
  std::string reason;  // it repeats neither the field nor the block
  std::string block;   // its key
  int line = 0;        // in the field's text, from 1

  EASEL_MEMBERS(field, reason, block, line)
};

// The block in which a run failed.
struct ErrorOrigin {
  std::string key;
  std::string type;
  std::string name;
  std::string custom_block_id;  // if it is on a custom block's canvas
  std::string canvas;           // that canvas, in words

  EASEL_MEMBERS(key, type, name, custom_block_id, canvas)
};

struct Error {
  ErrorCode code = ErrorCode::failed;
  std::string message;
  std::string cause;    // what lies behind the message; never shown to public callers
  std::string stack;    // frames of user code
  std::string payload;  // of a script's ValidationError, as JSON
  std::optional<ErrorOrigin> origin;
  std::string retry_after;  // the header of the HTTP answer that caused this

  // The message with no data in it, as in `status …` or `TypeError on line 3`. It is all that roles
  // below admin learn of a failure in production.
  std::string kind = "Error";

  // What `message` says, as data, for a form that shows each problem at its field.
  std::vector<Problem> problems;

  // Of the HTTP answer or the SQL statement that caused this. The body is JSON text.
  int status = 0;
  std::string body;
  std::string sql_state;
  // The request had gone out, and nothing says that it failed.
  bool may_have_happened = false;

  EASEL_MEMBERS(code, message, cause, stack, payload, origin, retry_after, kind, problems, status,
                body, sql_state, may_have_happened)

  std::string with_cause() const { return cause.empty() ? message : message + ": " + cause; }
  // As blocks receive it.
  std::string as_text() const { return "Error: " + message; }
};

}  // namespace easel
