#pragma once

// The ways in which blocks and routes read a value that may be of any type.

#include <optional>
#include <string>

#include "base/json.h"
#include "base/result.h"
#include "runtime/script/realm.h"
#include "runtime/script/value.h"

namespace easel {

// True for text that is empty, or only white space.
bool is_blank_text(const Value& value);

// A number, or text that spells one.
std::optional<double> number_in(const Value& value);

// An object as JSON, and anything else as a script's String() gives it.
Result<std::string> to_text_or_json(Realm& realm, const Value& value);

// What is left of the value once it has been written as JSON.
Result<Json> as_json(Realm& realm, const Value& value);

}  // namespace easel
