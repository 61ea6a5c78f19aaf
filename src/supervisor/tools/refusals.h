#pragma once

#include "base/json.h"
#include "base/result.h"

namespace easel {

// Refusals that many tools share, and how a caller is shown any.

Failure not_found(std::string_view what);

// `what` starts the sentence. `remedy` is the argument that names the existing one, with its value.
Failure already_exists(std::string field, std::string_view what, std::string_view remedy = "");

// For a save tool that was given neither `field` nor the id of something to change.
Failure required_to_create(std::string field, std::string_view what, std::string_view id_argument);

// For people and agents: the message with its cause, after a word on its kind.
std::string refusal_text(const Error& error);

// For programs: `{code, message, block?, field?, problems?}`. The block and the field are those of
// the first problem.
Json describe_refusal(const Error& error);

}  // namespace easel
