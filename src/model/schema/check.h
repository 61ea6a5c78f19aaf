#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/json.h"
#include "model/schema/schema.h"

namespace easel {

// A piece of text that means more than itself.
struct Finding {
  enum class Kind {
    code,              // a field that is always a script
    script,            // a `js:` value
    literal,           // text in a place where `js:` would have made it a script
    param,             // `param:name`, where that stands for a custom block's parameter
    misplaced_script,  // a `js:` value where it stays text
    block_key,         // names a block
  };

  Kind kind;
  std::string path;
  std::string text;  // a script's source comes without `js:`
};

struct Inspection {
  std::vector<Problem> problems;
  std::vector<Finding> findings;
};

Inspection inspect(const Schema& schema, const Json& value);
inline std::vector<Problem> check(const Schema& schema, const Json& value) {
  return inspect(schema, value).problems;
}

// The option of an `either` that `value` was most likely meant as. Null if none has its type.
const Schema* closest_option(const Schema& either, const Json& value);

// Reads as JSON each argument that came as text and should be something else, such as "5" or
// "[1]", and mends the letter case of a choice that allows it.
void coerce(const Schema& schema, Json& value);

// Replaces each block key inside `value`, in the keys of maps too.
void rename_block_keys(const Schema& schema, Json& value,
                       const std::function<std::string(const std::string&)>& rename);

}  // namespace easel
